"""Tables and pictures lose nothing that the reader needs."""

import io
import itertools

import numpy as np
import pytest

import pyacl_gather as pg

LONG = [f"a_rather_long_name_of_a_kernel_variant_{n}_with_a_tail_as_well" for n in range(14)]


def sweep_of(**grid):
    result = pg.sweep(lambda **_: None, **grid, repeat=1, warmup=0)
    for number, row in enumerate(result.rows):
        row["device_us"] = 10.0 + number
    return result


def test_the_table_has_each_long_error_whole_and_once(runtime):
    def fail(n):
        raise ValueError(f"{'context ' * 40}the cause is {n % 2}")

    result = pg.sweep(fail, n=range(4))
    lines = str(result).splitlines()
    assert [line[-19:] for line in lines[1:5]] == [f"ValueError: see [{n}]" for n in (1, 2, 1, 2)]
    assert lines[5:7] == [f"[{n + 1}] {result.rows[n]['error']}" for n in (0, 1)]
    assert lines[6].endswith("the cause is 1")


def test_without_a_path_plot_returns_a_figure_that_a_notebook_shows(launch, tmp_path, monkeypatch):
    from matplotlib.figure import Figure

    monkeypatch.chdir(tmp_path)
    with pg.Stream() as stream, pg.trace() as trace:
        trace.name_stream(stream, r"$\no_tex$")
        launch(stream)
    for drawn in (trace, sweep_of(n=[r"$\no_tex$", "b"]), sweep_of(n=[r"$\no$", "b"], m=[1, 2])):
        figure = drawn.plot()
        assert isinstance(figure, Figure)
        assert figure._repr_png_().startswith(b"\x89PNG")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "grid",
    [
        {"variant": LONG},
        {"n": [1_000_000 + n for n in (0, 7, 14, 21, 100)]},
        {"n": [1.0000001, 1.0000002]},
        {"variant": LONG[:3], "other": LONG[:2]},
        {"a": LONG[:2], "b": ["WWWWWWWWWWWW", "MMMMMMMMMMMM", "OOOOOOOOOOOO"], "c": LONG[:2]},
        {"same": [np.zeros(9), np.ones(9)]},
    ],
)
def test_tick_labels_differ_and_do_not_collide(runtime, grid):
    figure = sweep_of(**grid).plot()
    figure.savefig(io.BytesIO(), format="png")
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            texts = [label.get_text() for label in axis.get_ticklabels()]
            assert len(set(texts)) == len(texts)
        for a, b in itertools.pairwise(axes.get_xticklabels()):
            first, second = a.get_window_extent(), b.get_window_extent()
            if a.get_rotation():  # Slanted lines are parallel, so their distance counts.
                distance = (second.x1 - first.x1) * np.sin(np.radians(a.get_rotation()))
                assert distance >= a.get_size() * figure.dpi / 72
            else:
                assert not first.overlaps(second)
    if grid.get("variant") == LONG:
        assert all(
            f"{n}_with" in each.get_text() or f"_{n}" in each.get_text()
            for n, each in enumerate(figure.axes[0].get_xticklabels())
        )
        assert len(figure.axes[0].get_xticklabels()) == len(LONG)
