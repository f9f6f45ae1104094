"""Streams that the caller has made in a context of its own."""

import contextlib

import numpy as np
import pytest

import pyacl_gather as pg
from pyacl_gather.emulator import paused
from pyacl_gather.raw import ffi, lib

pytestmark = pytest.mark.usefixtures("runtime")

TABLE, INDEX = np.arange(1, 9, dtype="f4"), np.array([7, 0, 3])


def create(function, *arguments):
    result = ffi.new("void**")
    assert function(result, *arguments) == 0
    return result[0]


def current_context():
    return create(lib.aclrtGetCurrentContext)


@contextlib.contextmanager
def own_context(device=0):
    """Make a context current, and give the handle of a stream in it."""
    with pg.Device(0):
        context = create(lib.aclrtCreateContext, device)
        try:
            yield int(ffi.cast("uintptr_t", create(lib.aclrtCreateStream)))
        finally:
            assert lib.aclrtDestroyContext(context) == 0


@pytest.fixture
def borrowed():
    with own_context() as handle, pg.Stream.from_handle(handle) as stream:
        context = current_context()
        yield stream
        assert current_context() == context


def test_operators_copies_and_events_run_on_it(borrowed):
    x, index = pg.asarray(TABLE, stream=borrowed), pg.asarray(INDEX)
    start, end = pg.Event(True), pg.Event(True)
    start.record(borrowed)
    results = [pg.gather(x, 0, index, stream=borrowed) for _ in range(600)]
    end.record(borrowed)
    end.synchronize()
    assert start.elapsed_time(end) > 0
    assert results[-1].numpy().tolist() == TABLE[INDEX].tolist()


@pytest.mark.emulator
def test_it_is_ordered_with_the_streams_of_the_default_context(borrowed, stream):
    x, index = pg.asarray(TABLE), pg.asarray([2, 0, 1])
    with paused(stream):
        first = pg.gather(x, 0, INDEX, stream=stream)
        second = pg.gather(first, 0, index, stream=borrowed)
        third = pg.gather(second, 0, index)
        assert not borrowed.query()
    assert third.numpy().tolist() == TABLE[INDEX][[2, 0, 1]][[2, 0, 1]].tolist()


def test_kernels_pipelines_and_traces_work_on_it(borrowed):
    with pg.trace() as trace, pg.TilingPipeline(stream=borrowed) as pipe:
        rows = pg.kernels.gather_rows(-TABLE.reshape(4, 2), [3, 1], stream=borrowed)
        assert pipe.abs(rows).tolist() == [[7, 8], [3, 4]]
    assert "2 streams" in repr(trace)


@pytest.mark.emulator
def test_its_graph_runs_on_it_alone(borrowed, stream):
    x, index = pg.asarray(TABLE), pg.asarray(INDEX)
    with borrowed.capture() as graph:
        out = pg.gather(x, 0, index)
    with graph:
        graph.launch(borrowed)
        assert out.numpy().tolist() == TABLE[INDEX].tolist()
        with pytest.raises(pg.AclError, match="launch it on the stream that captured it"):
            graph.launch(stream)
    assert not pg.emulator.live_objects()["graphs"]


@pytest.mark.emulator
def test_its_fault_is_raised(borrowed):
    pg.gather(pg.asarray(TABLE), 0, pg.asarray([8]), stream=borrowed)
    with pytest.raises(pg.DeviceFault, match="is 8"):
        borrowed.synchronize()


def test_using_makes_its_context_current(borrowed):
    own, x = current_context(), pg.asarray(TABLE)
    with pg.Device(0), borrowed.using(x):
        assert current_context() == own
        raw = ffi.cast("void*", borrowed.handle)
        assert lib.aclrtMemsetAsync(ffi.cast("void*", x.ptr), 8, 0, 8, raw) == 0
    assert x.numpy().tolist() == [0, 0, *TABLE[2:]]


def test_a_stream_of_the_default_context_can_be_borrowed_from_another():
    with pg.Device(0):
        raw = create(lib.aclrtCreateStream)
        with own_context(), pg.Stream.from_handle(int(ffi.cast("uintptr_t", raw))) as stream:
            assert pg.gather(TABLE, 0, INDEX, stream=stream).tolist() == TABLE[INDEX].tolist()
    with pg.Device(0):
        assert lib.aclrtDestroyStream(raw) == 0


@pytest.mark.two_devices
@pytest.mark.parametrize("device", [0, 1])
def test_a_context_that_cannot_be_known_or_used_is_named(device):
    with own_context(device) as handle, pg.Device(0) if device == 0 else contextlib.nullcontext():
        stream = pg.Stream.from_handle(handle, device=0)
        with stream, pytest.raises(pg.AclError, match="context current while you call"):
            pg.gather(TABLE, 0, INDEX, stream=stream)
