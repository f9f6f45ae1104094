"""sweep(), and its table and plots."""

import itertools
import os
import pty
import subprocess
import sys
import time
from xml.etree import ElementTree

import numpy as np
import pytest
from support import environment, run_python

import pyacl_gather as pg

ONCE = {"repeat": 1, "warmup": 0}


def test_every_point_is_measured_in_order(launch):
    import pandas as pd

    result = pg.sweep(lambda **_: launch(), a=np.arange(2), b=(n for n in "xy"), c="fixed", **ONCE)
    frame = pd.DataFrame(result.rows)
    assert frame[["a", "b", "c"]].values.tolist() == [[a, b, "fixed"] for a in (0, 1) for b in "xy"]
    assert type(result.rows[0]["a"]) is int
    assert (frame.device_us > 0).all()
    assert set(frame.backend) == {pg.backend().name}
    assert result.best == result.rows[frame.device_us.idxmin()]


@pytest.mark.emulator
@pytest.mark.parametrize(
    "verify",
    [
        lambda y: np.array_equal(y.numpy(), [[3, 2], [1, 4]]),
        lambda y: y.numpy() == [[3, 2], [1, 4]],
        lambda y: [y.shape == (2, 2), y.numpy()[0, 0] == 3],
        lambda y: (a == b for a, b in zip(y.numpy().flat, [3, 2, 1, 4], strict=True)),
        lambda y: np.testing.assert_array_equal(y.numpy(), [[3, 2], [1, 4]]),
    ],
)
def test_a_fast_wrong_answer_does_not_win(launch, launch_fault, stream, verify):
    def fn(kind):
        if kind == "slow":
            launch(stream)
            time.sleep(0.005)
            return launch(stream)
        if kind in ("faults", "faults and raises"):
            launch_fault(stream)
        if kind.endswith("raises"):
            raise KeyError(kind)
        return pg.empty((2, 2))  # Had it been pooled, it would hold the right answer.

    kinds = ["faults and raises", "slow", "idle", "faults", "raises", "slow"]
    result = pg.sweep(fn, verify=verify, kind=kinds, **ONCE)
    errors = [row["error"] and row["error"].partition(":")[0] for row in result.rows]
    assert errors.pop(2) in ("verify rejected the result", "AssertionError")
    assert errors == ["KeyError", None, "DeviceFault", "KeyError", None]
    assert [row["device_us"] is None for row in result.rows] == [k != "slow" for k in kinds]
    assert result.best["kind"] == "slow"
    assert "4 failed" in repr(result)
    assert [line.endswith("best") for line in str(result).splitlines()].count(True) == 1


def test_a_point_without_device_work_wins_only_among_its_like(launch):
    result = pg.sweep(lambda n: [launch() for _ in range(n)], n=[0, 3], **ONCE)
    assert result.best["n"] == 3
    assert str(result).splitlines()[1].endswith("  no device work")
    idle = pg.sweep(lambda n: None, n=[1, 2], **ONCE)
    assert idle.best["host_us"] == min(row["host_us"] for row in idle.rows)


def test_without_a_good_row_there_is_no_best(runtime):
    result = pg.sweep(lambda n: 1 / 0, n=[1])
    assert result.best is None
    assert "ZeroDivisionError: division by zero" in str(result)


def test_ctrl_c_keeps_what_was_measured(launch, capsys):
    def fn(n):
        launch()
        if n == 2:
            raise KeyboardInterrupt

    result = pg.sweep(fn, n=range(5), **ONCE)
    assert ([row["n"] for row in result.rows], result.interrupted) == ([0, 1], True)
    assert capsys.readouterr().err == "sweep: interrupted after 2 of 5 points\n"


def test_nbytes_may_depend_on_the_point(launch):
    for row in pg.sweep(lambda n: launch(), n=[10, 70], nbytes=lambda n: 4 * n, **ONCE).rows:
        assert row["gb_per_s"] == pytest.approx(4 * row["n"] / row["device_us"] / 1e3)


def test_a_parameter_keeps_its_name_when_a_result_has_it_too(runtime):
    [row] = pg.sweep(lambda **_: None, samples=[9], backend=["mine"], **ONCE).rows
    assert (row["samples"], row["samples_"]) == (9, 1)
    assert (row["backend"], row["backend_"]) == ("mine", pg.backend().name)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"n": []}, "n has no values"),
        ({"n": {"a": 1}}, "pass a list"),
        ({"device_us": [1]}, "device_us is a column"),
        ({"n": itertools.count()}, "more than 1000000 points"),
        ({"n": [1], "repeat": [1, 2]}, r"repeat is \[1, 2\]"),
        ({"n": [1], "verify": True}, "verify is True"),
    ],
)
def test_a_bad_grid_is_refused_before_anything_runs(runtime, keywords, words):
    with pytest.raises(pg.InvalidArgumentError, match=words):
        pg.sweep(pytest.fail, **keywords)


def test_a_terminal_gets_a_progress_bar():
    code = "import pyacl_gather as pg; pg.sweep(lambda n: n, n=range(3), repeat=1)"
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as stderr:  # noqa: PTH123
        variables = environment(TQDM_NCOLS=80, TQDM_NROWS=20)
        subprocess.run([sys.executable, "-c", code], stderr=stderr, env=variables, check=True)
        os.write(terminal, b"\n")
        assert b"0/3" in shown.read(4096)


@pytest.mark.parametrize(
    ("grid", "texts"),
    [
        ({}, ["device", "host"]),
        ({"n": [0, 1, 2, 16, 4096], "same": [5]}, [">16<", ">4096<", "failed", "device"]),
        ({"n": [2]}, ["1 failed"]),
        (
            {"mode": ["$x_$", None], "n": [0, 1, 2]},
            ["$x_$", "None", "failed", "no work", "device µs"],
        ),
        ({"n": [1, 2, 3], "b": [(1, 2), (3, 4), (5, 6)], "c": ["u", "v"]}, ["(3, 4)", "c=v"]),
    ],
)
def test_plots_show_the_parameters(launch, tmp_path, grid, texts):
    import matplotlib

    result = pg.sweep(lambda n=1, **_: (1 / (n - 2), n and launch()), **grid, **ONCE)
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        result.plot(tmp_path / "plot.svg")
    picture = (tmp_path / "plot.svg").read_text()
    assert [text for text in [*texts, pg.backend().name] if text not in picture] == []


def test_any_text_gives_a_well_formed_picture(launch, tmp_path):
    labels = ["\x1b[1mrows", "\0\ud800\uffff", "<&-->", "\U0010fffd"]  # No font has the last.
    result = pg.sweep(lambda **_: launch(), **{"a\x07": labels, "b\x08": ["u", "v"]}, **ONCE)
    result.rows[0]["soc"] = "\x01"
    with pg.Stream() as stream, pg.trace() as trace:
        trace.name_stream(stream, labels[0])
        launch(stream)
    for drawn in (result, trace):
        drawn.plot(path := tmp_path / "plot.svg")  # A missing letter would be a warning.
        ElementTree.parse(path)
        assert r"\x1b[1mrows" in path.read_text()


def install_font(path, letters):
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    pen = TTGlyphPen(None)
    pen.moveTo((0, 0)), pen.lineTo((0, 700)), pen.lineTo((700, 700)), pen.closePath()
    font, names = FontBuilder(1000), [".notdef", *(f"u{ord(each):X}" for each in letters)]
    font.setupGlyphOrder(names)
    font.setupCharacterMap(dict(zip(map(ord, letters), names[1:], strict=True)))
    font.setupGlyf(dict.fromkeys(names, pen.glyph()))
    font.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": path.stem, "styleName": "Regular"})
    font.setupOS2(), font.setupPost()
    path.parent.mkdir()
    font.save(path)


def test_a_font_is_found_even_if_it_was_installed_after_matplotlib(tmp_path):
    install_font(tmp_path / "later" / "Any Name.ttf", "行列")
    code = """
        import os, warnings, matplotlib.font_manager
        os.rename("later", "fonts")
        warnings.simplefilter("error", UserWarning)
        pg.sweep(lambda **_: pg.zeros(8), 行=["行", "列"], repeat=1).plot("plot.svg")
    """
    run_python(code, cwd=tmp_path, XDG_DATA_HOME=tmp_path, MPLCONFIGDIR=tmp_path)
    assert "<!-- 列 -->" in (tmp_path / "plot.svg").read_text()


def test_a_plot_without_matplotlib_names_the_extra(runtime, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r"the extra \[plot\]"):
        pg.sweep(lambda: None, **ONCE).plot(tmp_path / "plot.png")


def test_a_device_array_is_a_constant(runtime):
    table = pg.empty((3, 2))
    [row] = pg.sweep(lambda x: None, x=table, **ONCE).rows
    assert row["x"] is table
