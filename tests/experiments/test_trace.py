"""trace(), through the JSON that it writes."""

import itertools
import json
import threading
import time
from collections import defaultdict

import numpy as np
import pytest
from support import run_python

import pyacl_gather as pg

HOLD = 0.02


class Saved:
    """A trace file, checked against the rules by which a viewer reads it."""

    def __init__(self, path):
        self.document = json.loads(path.read_text(), parse_constant=pytest.fail)
        events = self.document["traceEvents"]
        names = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
        self.tracks = {name: [] for name in names.values()}
        for event in events:
            if event["ph"] == "X":
                event["end"] = round(event["ts"] + event["dur"], 3)
                self.tracks[names[event["tid"]]].append(event)
        for slices in self.tracks.values():
            assert all(a["end"] <= b["ts"] + 0.002 for a, b in itertools.pairwise(slices))

        ends = defaultdict(list)
        for event in events:
            if event["ph"] in "sf":
                slices = self.tracks[names[event["tid"]]]
                ends[event["id"]] += [s for s in slices if s["ts"] <= event["ts"] < s["end"]][-1:]
        self.arrows = list(ends.values())
        assert all(source["end"] <= target["ts"] + 0.003 for source, target in self.arrows)

    def names(self, track):
        return [event["name"] for event in self.tracks[track]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "trace.json"


def test_each_piece_of_work_is_a_slice_with_its_shapes(stream, path):
    table = np.arange(64 * 32, dtype=np.float32).reshape(64, 32)
    index, back = pg.asarray(np.array([5, 3, 1])), pg.pinned_empty((3, 32))
    out = pg.empty((3, 32))
    plan = pg.aclnn.plan("aclnnGather", pg.asarray(table), 0, pg.zeros((3, 32), np.int32), out)
    with pg.trace(path):
        x = pg.asarray(table, stream=stream)
        plan.launch(stream)
        pg.kernels.gather_rows(x, index, out=out, stream=stream)
        out.copy_to(back, stream=stream)
    np.testing.assert_array_equal(back, table[[5, 3, 1]])

    saved = Saved(path)
    assert list(saved.tracks) == ["host", "stream 1"]
    up, operator, kernel, down = saved.tracks["stream 1"]
    assert [each["cat"] for each in (up, operator, kernel, down)] == [
        "copy",
        "operator",
        "kernel",
        "copy",
    ]
    assert (up["name"], up["args"]["writes"]) == ("copy to the device", ["float32[64, 32]"])
    assert operator["name"] == "aclnnGather"
    assert operator["args"]["reads"] == ["float32[64, 32]", "int32[3, 32]"]
    assert "gather_rows" in kernel["name"]
    assert kernel["args"]["shapes"] == [[64, 32], [3], [3, 32]]
    assert kernel["args"]["queued at"].startswith("test_trace.py:")
    assert (down["name"], down["args"]["shapes"]) == ("copy to the host", [[3, 32]])
    assert saved.names("host") == ["enqueue"] * 4
    about = saved.document["otherData"]
    assert (about["format_version"], about["environment"]["backend"]) == (1, pg.backend().name)


def test_synchronous_copies_are_on_the_host(runtime, path):
    with pg.trace(path):
        pg.asarray(np.ones((2, 3), np.int16)).numpy()
        pg.zeros((1,) * 9)
    assert [
        (e["name"], e["args"].get("reads"), e["args"].get("writes"))
        for e in Saved(path).tracks["host"]
    ] == [
        ("copy to the device", None, ["int16[2, 3]"]),
        ("copy to the host", ["int16[2, 3]"], None),
        ("zeros", None, ["float32[1, 1, 1, 1, 1, 1, 1, 1, ...]"]),
    ]


@pytest.mark.emulator
def test_a_wait_is_an_arrow_from_the_producer_to_the_consumer(launch, path):
    with pg.trace(path) as trace, pg.Stream() as first, pg.Stream() as second:
        trace.name_stream(second, "consumer")
        with pg.emulator.paused(first):
            launch(first)
            second.wait_stream(first)
            launch(second)
            launch()
            pg.zeros(4, stream=first)
            time.sleep(HOLD)
    saved = Saved(path)
    assert list(saved.tracks) == ["host", "stream 1", "consumer", "default stream"]
    producer, consumer = saved.tracks["stream 1"][0], saved.tracks["consumer"][0]
    assert saved.arrows == [[producer, consumer]]
    # The streams share the host's time axis, although one was never seen idle while it worked.
    assert producer["ts"] >= saved.tracks["host"][3]["end"] + HOLD * 1e6 / 2
    assert "3 streams, 1 wait on emulator" in repr(trace)


def test_a_wait_without_work_around_it_still_has_its_arrow(stream, path):
    earlier = stream.record_event()
    with pg.trace(path), pg.Stream() as other:
        other.wait_event(earlier)
        other.wait_event(pg.Event())
        other.wait_stream(stream)
    [arrow] = Saved(path).arrows
    assert [end["name"] for end in arrow] == ["record event", "wait for event"]


def test_a_wait_inside_a_block_of_foreign_launches_points_forwards(launch, stream, path):
    with pg.trace(path), stream.using(pg.empty(1)):
        launch()
        stream.wait_stream(None)
    times = {e["ph"]: e["ts"] for e in json.loads(path.read_text())["traceEvents"]}
    assert times["s"] <= times["f"]


def test_a_block_of_foreign_launches_is_one_slice(stream, path):
    x = pg.empty((4, 2))
    with pg.trace(path), stream.using(x):
        time.sleep(HOLD)
    [block] = Saved(path).tracks["stream 1"]
    assert block["dur"] >= HOLD * 1e6
    assert block["args"]["shapes"] == [[4, 2]]


def test_a_capture_has_no_slices_and_a_launch_of_its_graph_has_one(launch, stream, path):
    with pg.trace(path), pg.Stream() as side:
        for _ in range(40):  # Leaves timing events to be read during the capture.
            launch(side)
        with stream.capture() as graph:
            side.wait_stream(stream)
            y = launch(side)
            stream.wait_stream(side)
        graph.launch(stream)
        graph.launch(stream)
    np.testing.assert_array_equal(y.numpy(), [[3, 2], [1, 4]])
    saved = Saved(path)
    assert (saved.names("stream 1"), saved.names("stream 2")) == (
        ["aclnnGather"] * 40,
        ["graph"] * 2,
    )
    assert "aclnnGather" in saved.tracks["stream 2"][0]["args"]["captured at"]
    assert saved.arrows == []


@pytest.mark.parametrize("tiling", ["aicpu", "host"])
def test_a_pipeline_shows_its_tiler_and_its_kernel(runtime, path, tiling):
    x = pg.asarray(np.arange(-500, 500, dtype=np.float32))
    with pg.TilingPipeline(tiling) as pipe, pg.trace(path) as trace:
        trace.name_stream(pipe.core_stream, "core")
        y = pipe.abs(x)
    np.testing.assert_array_equal(y.numpy(), abs(x.numpy()))
    saved = Saved(path)
    kernel = saved.tracks["core"][-1]
    assert "float32[1000]" in kernel["args"]["writes"]
    if tiling == "aicpu":
        assert saved.arrows == [[saved.tracks["AI CPU stream"][-1], kernel]]
    else:
        assert [each["cat"] for each in saved.tracks["core"]] == ["copy", "kernel"]


def test_a_pipelines_tracks_are_named(launch, stream):
    x = pg.asarray(np.arange(-500, 500, dtype=np.float32))
    with (
        pg.TilingPipeline() as first,
        pg.TilingPipeline("host", stream=stream) as second,
        pg.trace() as trace,
        pg.Stream() as other,
    ):
        first.abs(x)
        launch(other)
        second.abs(x)
    work = [(s.track, s.name) for s in trace.slices if s.category in ("kernel", "operator")]
    assert work == [
        ("AI CPU stream", "TilingPipeline.abs (tiler)"),
        ("core stream (default)", "TilingPipeline.abs"),
        ("stream 1", "aclnnGather"),
        ("core stream", "TilingPipeline.abs"),
    ]


@pytest.mark.two_devices
def test_threads_and_devices_get_tracks_of_their_own(launch, path):
    with pg.trace(path), pg.Stream(device=1) as far:
        launch()
        thread = threading.Thread(target=lambda: pg.zeros(8, stream=far))
        thread.start()
        thread.join()
    tracks = ["host", "host thread 2", "default stream on device 0", "stream 1 on device 1"]
    assert list(Saved(path).tracks) == tracks


def test_a_stream_that_is_borrowed_again_and_again_is_one_track(launch, runtime, path):
    handle = pg.raw.ffi.new("aclrtStream*")
    with pg.Device(0):
        assert pg.raw.lib.aclrtCreateStream(handle) == 0
        with pg.trace(path):
            for _ in range(3):
                with pg.Stream.from_handle(int(pg.raw.ffi.cast("uintptr_t", handle[0]))) as lent:
                    launch(lent)
                pg.memory_stats()
        assert pg.raw.lib.aclrtDestroyStream(handle[0]) == 0
    assert Saved(path).names("stream 1") == ["aclnnGather"] * 3


def test_traces_and_benchmarks_nest(launch, stream):
    with pg.trace() as outer:
        launch(stream)
        with pg.trace() as inner:
            assert pg.benchmark(lambda: launch(stream), repeat=2, warmup=0).device_us > 0
    launch(stream)
    assert [[s.name for s in each.slices].count("aclnnGather") for each in (outer, inner)] == [3, 2]


@pytest.mark.emulator
@pytest.mark.parametrize("soc", ["Ascend310P3"])
def test_a_long_trace_reuses_its_events(launch, stream, path):
    with pg.trace(path):
        for _ in range(1500):
            launch(stream)
        assert pg.emulator.live_objects()["events"] < 1100
    assert len(Saved(path).tracks["stream 1"]) == 1500


@pytest.mark.emulator
@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt, pg.DeviceFault])
def test_the_file_is_written_after_an_error(launch, launch_fault, stream, path, error):
    with pytest.raises(error), pg.trace(path):
        launch(stream).numpy()
        if error is not pg.DeviceFault:
            raise error
        launch_fault(stream)
    assert Saved(path).names("stream 1")[0] == "aclnnGather"


@pytest.mark.emulator
def test_after_a_timeout_the_trace_does_not_wait(launch, stream, path):
    with pg.emulator.paused(stream), pytest.raises(pg.SyncTimeout), pg.trace(path):
        launch(stream)
        stream.synchronize(0.12)
    saved = Saved(path)
    assert saved.names("host")[:2] == ["enqueue", "synchronize"]
    assert saved.names("stream 1") == []
    stream.synchronize()


@pytest.mark.emulator
def test_a_launch_that_got_no_event_is_reported(launch, stream):
    with pytest.raises(pg.AclError, match="1 launches are missing"), pg.trace():
        pg.emulator.fail_next("aclrtRecordEvent", 207007)
        np.testing.assert_array_equal(launch(stream).numpy(), [[3, 2], [1, 4]])


@pytest.mark.emulator
def test_outside_a_trace_no_event_is_made(launch, stream):
    with pg.trace():
        launch(stream)
    launch(stream)
    assert pg.emulator.live_objects()["events"] == 0


def test_a_picture_names_the_tracks_and_the_work(launch, stream, tmp_path):
    import matplotlib

    with pg.trace(tmp_path / "t.png") as trace:
        trace.name_stream(stream, "$mine_$")
        launch()
        stream.wait_stream(None)
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        trace.plot(tmp_path / "t.svg")
    for text in ("host", "default stream", "$mine_$", "aclnnGather", pg.backend().name):
        assert text in (tmp_path / "t.svg").read_text()


def test_mistakes_are_named(runtime, tmp_path):
    with pytest.raises(pg.InvalidArgumentError, match="there is no folder"):
        pg.trace(tmp_path / "absent" / "t.json")
    with pytest.raises(pg.InvalidArgumentError, match="is a folder"):
        pg.trace(f"{tmp_path}/absent/")
    with pg.trace() as trace, pytest.raises(pg.InvalidArgumentError, match="has not ended"):
        trace.plot(tmp_path / "t.png")
    with pytest.raises(pg.InvalidArgumentError, match="has been used"), trace:
        pass


def test_it_works_on_the_older_release_and_around_a_runtime(path):
    code = f"""
        with pg.trace({str(path)!r}), pg.init(), pg.Stream() as stream:
            pg.benchmark(lambda: pg.zeros(64, stream=stream), repeat=1, warmup=0)
    """
    assert run_python(code, PYACL_GATHER_RELEASE="8.1").stderr == ""
    assert Saved(path).names("stream 1") == ["zeros"]
