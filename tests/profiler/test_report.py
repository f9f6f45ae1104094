"""What `profile` sees, and its table, picture, file and trace."""

import contextlib
import itertools
import json
import re
from pathlib import Path

import numpy as np
import pytest
from chosen_setting import on_cann
from profile_support import exps, kernel, profiled
from support import ROOT, run_python

import pyacl_gather as pg

pytestmark = pytest.mark.usefixtures("runtime")
emulator = pytest.mark.emulator

SAMPLE = Path(__file__).with_name("samples") / "profile-v1.json"


@pytest.fixture
def small(runtime):
    return exps(tiles=2, tile=64, blocks=3)


def names(report):
    return [launch.kernel for launch in report.launches]


def test_only_the_blocks_own_launches_count_and_blocks_nest(small):
    x, index = pg.ones(8), pg.asarray(np.array([1, 2], "i4"))
    small()
    with pg.profile() as outer:
        small()
        with pg.profile() as inner:
            pg.zeros(8), pg.full(8, 2.0), x[::2].copy(), x.numpy()
            pg.gather(x, 0, index)
        small()
        with pytest.raises(pg.InvalidArgumentError, match="read it after its with block"):
            names(outer)
    assert (names(outer), names(inner)) == (["exps", "aclnnGather", "exps"], ["aclnnGather"])


def test_cann_measures_and_the_emulator_estimates(small, tmp_path):
    with pg.profile() as report:
        small(), small()
    for launch in report.launches:
        assert (launch.measured_us is None) == (launch.estimate_us is not None) == (not on_cann())
        assert (launch.measured_us or launch.estimate_us) > 0
    assert re.search(r"^exps +2 ", str(report), re.M)
    assert ("measured_us" if on_cann() else "estimate_us (range)") in str(report)
    report.plot(tmp_path / "p.svg")
    assert ("measured µs" if on_cann() else "Roofline") in (tmp_path / "p.svg").read_text()
    report.save(tmp_path / "p.json")
    loaded = pg.Profile.load(tmp_path / "p.json")
    assert (loaded.launches, str(loaded)) == (report.launches, str(report))


@emulator
def test_the_parts_add_up_to_the_counters(small):
    launch = profiled(small)
    assert launch.counters["mte2_bytes"] == 3 * 2 * 64 * 4
    assert [block["mte2_bytes"] for block in launch.by_block] == [2 * 64 * 4] * 3
    assert sum(line["counters"]["mte3_bytes"] for line in launch.by_line) == 3 * 2 * 64 * 4
    queues = [wait["count"] for wait in launch.waits if wait["kind"] == "queue"]
    assert sum(queues) == launch.counters["queue_waits"] > 0
    assert launch.occupancy == {"cores": 3 / pg.Device().vector_cores}
    assert launch.low_us < launch.estimate_us < launch.high_us
    assert 0 < launch.estimated_times["aiv_mte2_time"] <= launch.estimated_times["aiv_time"]
    assert not [name for name in launch.counters if name.endswith("time")]


@emulator
def test_the_reference_names_every_counter_and_field(small):
    page, launch = (ROOT / "docs/reference/profiler.md").read_text(), profiled(small)
    named = set(re.findall(r"`(\w+)`", page))
    assert {*launch.counters, *launch.estimated_times, *vars(launch)} - named == set()


@emulator
def test_a_long_kernel_names_its_pipe():
    bottleneck = profiled(exps(tiles=32, blocks=1)).bottleneck
    assert re.fullmatch(r"(V|MTE[23]), \d+% busy", bottleneck)


@emulator
def test_an_operator_gets_no_number(tmp_path):
    x = pg.ones(8)
    with pg.profile() as report:
        x + x
    [launch] = report.launches
    assert (launch.estimate_us, launch.low_us, launch.high_us) == (None, None, None)
    assert "knows nothing of built-in operators" in str(report)
    with pytest.raises(pg.InvalidArgumentError, match="no launch with an estimate"):
        report.plot(tmp_path / "p.png")


@emulator
def test_a_fault_is_raised_and_its_launch_gets_no_number(small):
    x, copy = pg.zeros(8), kernel("vector.asc", "exps")
    with pytest.raises(pg.DeviceFault), pg.profile() as report:
        small(), copy(x, x, 8, 1 << 20, 2, blocks=1)
    assert [launch.estimate_us is None for launch in report.launches] == [False, True]
    assert "the launch failed" in report.launches[1].bottleneck


def test_an_error_in_the_block_leaves_the_report(small):
    with pytest.raises(KeyError), pg.profile() as report:
        small()
        raise KeyError
    assert names(report) == ["exps"]


@emulator
def test_the_checker_changes_nothing(small):
    plain = profiled(small)
    with pg.check():
        assert profiled(small) == plain


@emulator
@pytest.mark.release_9
@pytest.mark.parametrize("is_captured_inside", [False, True])
def test_a_graph_counts_at_each_launch(small, stream, is_captured_inside):
    fill = kernel("vector.asc", "fill_ub")
    with contextlib.ExitStack() as stack:
        report = stack.enter_context(pg.profile()) if is_captured_inside else None
        with stream.capture() as graph:
            small(), fill(8, blocks=1)
        report = report or stack.enter_context(pg.profile())
        fill(8, blocks=1, stream=stream)
        graph.launch(stream), graph.launch(stream)
    assert names(report) == ["fill_ub", "exps", "fill_ub", "exps", "fill_ub"]


@emulator
@pytest.mark.parametrize("is_trace_outside", [False, True])
def test_a_trace_shows_the_estimated_pipes(small, tmp_path, is_trace_outside):
    blocks = [pg.profile(), pg.profile(), pg.trace(tmp_path / "t.json")]
    with contextlib.ExitStack() as stack:
        for block in blocks[::-1] if is_trace_outside else blocks:
            stack.enter_context(block)
        small(), small()
    events = json.loads((tmp_path / "t.json").read_text())["traceEvents"]
    tracks = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    by_track = {name: [] for name in tracks.values()}
    for event in (each for each in events if each.get("cat") == "estimate"):
        by_track[tracks[event["tid"]]].append(event)
    assert [each["name"] for each in by_track["launch (estimate)"]] == ["exps"] * 2
    assert by_track["MTE2 (estimate)"][0]["name"].startswith("vector.asc:")
    for track in by_track.values():
        assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-6 for a, b in itertools.pairwise(track))


@pytest.mark.parametrize(("launch", "words"), [(1, "launch is 1; pass 0 to 0"), ("a", "launch is")])
def test_a_plot_refuses_a_launch_that_is_not_there(small, launch, words):
    with pg.profile() as report:
        small()
    with pytest.raises(pg.InvalidArgumentError, match=words):
        report.plot(launch=launch)


def test_the_sample_of_version_1_loads_and_is_what_save_writes(tmp_path):
    report = pg.Profile.load(SAMPLE)
    assert names(report) == ["exps", "aclnnAdd"]
    assert report.launches[0].counters["mte2_bytes"] == 256
    report.save(tmp_path / "p.json")
    assert (tmp_path / "p.json").read_text() == SAMPLE.read_text()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"format_version": 1', '"format_version": 2', "format version 2.*upgrade"),
        ("pyacl_gather.profile", "pyacl_gather.sweep", "its format is not"),
        ('"estimate_us": null', '"estimate_us": "fast"', "estimate_us is 'fast'"),
        ("]}\n", "", "cannot load"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(old, new, words, tmp_path):
    (path := tmp_path / "p.json").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(pg.InvalidArgumentError, match=words):
        pg.Profile.load(path)


@emulator
def test_a_profile_does_not_fix_the_chip():
    code = """
        with pg.profile() as report, pg.init(soc="Ascend910B3"):
            pg.kernels.gather_rows(np.ones((4, 8), "f4"), [1])
        print(report)
    """
    assert "1 launch on emulator (Ascend910B3)" in run_python(code, PYACL_GATHER_SOC=None).stdout
