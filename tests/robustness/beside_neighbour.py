"""Programs that run beside torch_npu or a library like it, each in a process of its own."""

import ctypes
from pathlib import Path

import numpy as np
import pytest
from dlpack_peer import Producer, consume, look_into

import pyacl_gather as pg
from pyacl_gather.emulator import live_objects, paused

VALUES = [-1.0, -2.0, -3.0, -4.0]
POSITIVE = [1.0, 2.0, 3.0, 4.0]


def launchers(stream):
    """Yield an array, and a function that queues work on `stream` whose result shows its values."""
    x, out, index = pg.zeros(4), pg.zeros(4), pg.asarray([0, 1, 2, 3])
    host = pg.pinned_empty(4)
    increment = pg.compile(Path(__file__).with_name("increment.asc")).kernel("increment")
    plan = pg.aclnn.plan("aclnnAbs", x, out)
    with pg.Stream() as own, own.capture() as graph:
        plan.launch(own)
    with (
        pg.TilingPipeline(stream=stream) as pipe,
        pg.TilingPipeline("host", stream=stream) as on_host,
    ):
        for launch in (
            lambda: pg.gather(x, 0, index, out=out, stream=stream),
            lambda: pg.take(x, index, out=out, stream=stream),
            lambda: pg.aclnn.call("aclnnAbs", x, out, stream=stream),
            lambda: plan.launch(stream),
            lambda: graph.launch(stream),
            lambda: increment(out, x, 4, blocks=1, stream=stream),
            lambda: pg.kernels.gather_rows(
                x.reshape(4, 1), index, out=out.reshape(4, 1), stream=stream
            ),
            lambda: pipe.abs(x, out=out),
            lambda: on_host.abs(x, out=out),
            lambda: x.copy_to(out, stream=stream),
            lambda: [x.copy_to(host, stream=stream), out.copy_from(host)],
        ):
            yield x, out, launch


def launches_follow_the_neighbours(neighbour):
    source = neighbour.tensor(VALUES)
    for x, out, launch in launchers(neighbour.stream):
        x.copy_from(VALUES)
        launch()
        expected = out.numpy().tolist()
        for _ in range(20):  # A call that is repeated takes a shorter way.
            x.copy_from([0] * 4)
            neighbour.copy(x.ptr, source, 4)
            launch()
            assert not neighbour.stream.waiting
            assert out.numpy().tolist() == expected


def events_follow_the_neighbours(neighbour):
    x = pg.zeros(4)
    neighbour.copy(x.ptr, neighbour.tensor(VALUES), 4)
    with pg.Stream() as stream:
        stream.wait_stream(neighbour.stream)
        assert pg.gather(x, 0, [3], stream=stream).numpy() == -4


def using_covers_launches_that_wait_on_the_host(neighbour):
    x, source = pg.zeros(4), neighbour.tensor(VALUES)
    with pg.Stream.from_handle(neighbour.stream.npu_stream, owner=neighbour.stream) as borrowed:
        with borrowed.using(x):
            neighbour.copy(x.ptr, source, 4)
        assert x.numpy().tolist() == VALUES


def memory_waits_for_the_neighbours_stream(neighbour):
    x, index = pg.asarray(VALUES, "f4"), pg.asarray([3, 0, 1, 2])
    with paused(neighbour.stream):
        result = pg.gather(x, 0, index, stream=neighbour.stream)
        del x, index
        pg.empty_cache()
        _others = [pg.zeros(4) for _ in range(3)]
    assert result.numpy().tolist() == [-4, -1, -2, -3]


def tensors_cross_both_ways(neighbour):
    source = neighbour.tensor(VALUES)
    for stream in (None, neighbour.stream):
        address = neighbour.tensor([0] * 4)
        neighbour.copy(address, source, 4)
        producer = Producer(address, (4,))
        borrowed = pg.from_dlpack(producer, stream=stream)
        assert (borrowed.ptr, borrowed.numpy().tolist()) == (address, VALUES)
        del borrowed
        assert producer.deleted == 1
    with pg.TilingPipeline() as pipe:
        for order in ({}, {"stream": neighbour.stream}):
            capsule = pipe.abs(pg.asarray(VALUES, "f4")).__dlpack__(**order)
            address, let_go = look_into(capsule).tensor.data, consume(capsule)
            assert neighbour.read(address, 4) == POSITIVE
            let_go()


def observers_see_the_neighbours_stream(neighbour):
    x, source = pg.zeros(4), neighbour.tensor(VALUES)
    with pg.trace() as trace:
        pg.gather(x, 0, pg.asarray([0]), stream=neighbour.stream)
    assert "aclnnGather" in [each.name for each in trace.slices]

    def launch():
        assert not neighbour.stream.waiting, "the previous launch was not timed"
        neighbour.copy(x.ptr, source, 4)

    pg.benchmark(launch, stream=neighbour.stream, repeat=3)


def the_neighbours_context_stays_current(neighbour):
    with pg.Stream(device=1) as stream, pg.TilingPipeline(stream=stream) as pipe:
        x = pg.asarray(VALUES, "f4", device=1)
        with stream.capture() as graph:
            result = pipe.abs(x)
            assert neighbour.current_context() == neighbour.context
        graph.launch(stream)
        assert result.numpy().tolist() == POSITIVE
    assert neighbour.current_context() == neighbour.context


def promises_hold(neighbour):
    theirs, streams = neighbour.tensor(VALUES), live_objects()["streams"]
    for program in (
        launches_follow_the_neighbours,
        events_follow_the_neighbours,
        using_covers_launches_that_wait_on_the_host,
        memory_waits_for_the_neighbours_stream,
        tensors_cross_both_ways,
        observers_see_the_neighbours_stream,
        the_neighbours_context_stays_current,
    ):
        with pg.init() as runtime:
            assert runtime.is_borrowed
            program(neighbour)
        left = live_objects()
        assert (left["streams"] - streams, left["events"], left["graphs"]) == (0, 0, 0)
        assert neighbour.read(theirs, 4) == VALUES
        assert live_objects()["tensors"] == 0


def a_fault_ends_the_context(neighbour):
    """Every later call says so, and everything can still be closed."""
    with pg.init():
        uses = launchers(neighbour.stream)
        launches = [next(uses)[2] for _ in range(11)]
        x, event, stream = pg.zeros(4), pg.Event(), pg.Stream()
        pg.gather(x, 0, pg.asarray([9]), stream=neighbour.stream)
        with pytest.raises(pg.DeviceFault, match=r"(?s)is 9.*is dead") as first:
            x.device.synchronize()
        for use in (
            *launches,
            *(x.numpy, x.__dlpack__, event.record, stream.synchronize, stream.capture().__enter__),
            *(pg.Stream, pg.TilingPipeline, lambda: pg.zeros(1), lambda: x.copy_from(VALUES)),
            lambda: x.__dlpack__(stream=neighbour.stream),
        ):
            with pytest.raises(pg.DeviceFault, match="is dead") as later:
                use()
            assert later.value.__cause__ is first.value
        uses.close()
        assert pg.gather(pg.asarray([4], device=1), 0, [0]).numpy() == 4


def the_neighbours_fault_ends_the_context(neighbour):
    x, theirs, handle = (
        pg.asarray(VALUES, "f4"),
        neighbour.tensor(VALUES),
        neighbour.stream.npu_stream,
    )
    with paused(neighbour.stream):
        neighbour.copy(neighbour.tensor(VALUES), theirs, 4)
        neighbour.stream.npu_stream  # noqa: B018
        neighbour.call("aclrtFree", ctypes.c_void_p(theirs))
    assert pg.raw.lib.aclrtSynchronizeStream(pg.raw.ffi.cast("void*", handle))
    with pytest.raises(pg.DeviceFault, match=r"(?s)outside this package.*is dead"):
        pg.gather(x, 0, np.array([0])).numpy()


kept = []


def everything_is_left_to_exit(neighbour):
    uses = launchers(neighbour.stream)
    producer = Producer(neighbour.tensor(VALUES), (4,))
    borrowed, trace = pg.from_dlpack(producer), pg.trace().__enter__()
    kept.extend([uses, producer, borrowed, trace, borrowed.__dlpack__(), pg.Event(), kept])
    for _ in range(10):
        kept.append(next(uses))
        kept[-1][2]()
    pg.gather(borrowed, 0, pg.asarray([1]), stream=pg.Stream())
