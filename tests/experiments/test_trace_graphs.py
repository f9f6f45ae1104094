"""The tasks of a graph's launch, in a trace."""

import json

import numpy as np
import pytest
from chosen_setting import on_cann

import pyacl_gather as pg


def tasks_of(trace):
    return [each for each in trace.slices if ": graph" in each.track]


def launches_of(trace):
    return [each for each in trace.slices if each.category == "graph"]


@pytest.fixture
def graph(launch, stream):
    x = pg.asarray(np.arange(-4, 4, dtype=np.float32))
    y = pg.empty(8)
    with stream.capture() as captured:
        launch()
        pg.aclnn.call("aclnnAbs", x, y)
    return captured


def test_a_launch_lists_its_tasks_and_has_their_times_or_says_why_not(graph, stream, tmp_path):
    with pg.trace(tmp_path / "t.json") as trace:
        graph.launch(stream)
        graph.close()
    [whole] = launches_of(trace)
    assert whole.details["tasks"] == ["aclnnGather", "aclnnAbs"]
    saved = json.loads((tmp_path / "t.json").read_text())
    names = [each["name"] for each in saved["traceEvents"] if each.get("cat") == "operator"]
    caption = trace.plot().axes[0].get_xlabel()
    if on_cann():
        assert whole.details["task times"].startswith("not measured")
        assert (names, "without times" in caption) == ([], True)
    else:
        assert "task times" not in whole.details
        assert (names, "without times" in caption) == (["aclnnGather", "aclnnAbs"], False)


@pytest.mark.emulator
def test_tasks_lie_in_order_inside_their_own_launch(graph, stream):
    graph.launch(stream)
    with pg.trace() as outer, pg.trace() as inner, pg.emulator.paused(stream):
        for _ in range(3):
            graph.launch(stream)
    graph.launch(stream)
    for trace in (outer, inner):
        tasks = tasks_of(trace)
        assert [each.name for each in tasks] == ["aclnnGather", "aclnnAbs"] * 3
        assert {each.track for each in tasks} == {"stream 1: graph"}
        assert tasks[1].details["writes"] == ["float32[8]"]
        assert tasks[1].details["queued at"].startswith("test_trace_graphs.py:")
        for whole, a, b in zip(launches_of(trace), tasks[::2], tasks[1::2], strict=True):
            assert whole.start_us - 0.1 <= a.start_us < a.end_us <= b.start_us
            assert b.start_us < b.end_us <= whole.end_us + 0.1


@pytest.mark.emulator
def test_a_captured_pipeline_has_a_track_for_its_tiler(stream):
    x = pg.asarray(np.arange(-500, 500, dtype=np.float32))
    with pg.TilingPipeline(stream=stream) as pipe:
        with stream.capture() as graph:
            y = pipe.abs(x)
        with pg.trace() as trace:
            graph.launch(stream)
    np.testing.assert_array_equal(y.numpy(), abs(x.numpy()))
    kernel, _, tiler = tasks_of(trace)
    assert (kernel.track, kernel.name) == ("stream 1: graph", "TilingPipeline.abs")
    assert tiler.track == "stream 1: graph branch 2 (AI CPU)"
    assert tiler.end_us <= kernel.start_us


@pytest.mark.emulator
def test_other_codes_launch_is_not_taken_for_ours(launch, stream):
    x, nothing = pg.empty(64), pg.empty(0)
    pointer, handle = (pg.raw.ffi.cast("void*", each) for each in (x.ptr, stream.handle))
    with stream.capture() as graph:
        assert pg.raw.lib.aclrtMemsetAsync(pointer, 256, 1, 256, handle) == 0
        pg.aclnn.call("aclnnAbs", nothing, pg.empty(0))
        assert pg.raw.lib.aclrtMemsetAsync(pointer, 256, 2, 256, handle) == 0
        launch()
    with pg.trace() as trace:
        graph.launch(stream)
    fills = [each for each in tasks_of(trace) if "Memset" in each.name]
    assert [(each.category, each.details) for each in fills] == [("other", {})] * 2
    assert tasks_of(trace)[-1].name == "aclnnGather"


@pytest.mark.emulator
@pytest.mark.slow
def test_past_the_limit_launches_stay_and_say_that_their_tasks_have_no_time(launch, stream):
    with stream.capture() as graph:
        for _ in range(1000):
            launch()
    with pg.trace() as trace:
        for _ in range(201):
            graph.launch(stream)
    assert len(tasks_of(trace)) == 200_000
    *_, timed, untimed = launches_of(trace)
    assert "task times" not in timed.details
    assert "too many tasks" in untimed.details["task times"]
    assert untimed.details["tasks"][-1] == "and 936 more"
