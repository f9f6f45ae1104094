"""Calls without `stream=` go to the current stream."""

import threading
from types import SimpleNamespace

import chosen_setting
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather.emulator import paused

VALUES = np.arange(1, 17, dtype=np.float32)
TILER = """
struct Args { const float* x; float* y; };
__global__ __aicpu__ uint32_t copy(Args* args) {
  for (int i = 0; i < 16; ++i) args->y[i] = args->x[i];
  return 0;
}
"""
KERNEL = """
__global__ __vector__ void copy(const __gm__ float* x, __gm__ float* y) {
  for (int i = 0; i < 16; ++i) y[i] = x[i];
}
"""


def gather(x, y):
    index = pg.asarray(np.arange(16))
    return lambda: pg.take(x, index, out=y)


def often_repeated_gather(x, y):
    queue = gather(x, y)
    for _ in range(20):
        queue()
    return queue


def kernel(x, y):
    copy = pg.compile_source(KERNEL).kernel("copy")
    return lambda: copy(x, y, blocks=1)


def aicpu_kernel(x, y):
    copy = pg.compile_source(TILER, ".aicpu").kernel("copy")
    return lambda: copy({"x": x, "y": y})


def shipped_kernel(x, y):
    index = pg.asarray(np.arange(16))
    return lambda: pg.kernels.gather_rows(x, index, out=y)


def pipeline(x, y):
    pipe = pg.TilingPipeline()
    return lambda: pipe.abs(x, out=y)


#: Each makes a function that queues `y = x`, and names no stream.
CALLS = {
    "copy_from": lambda x, y: lambda: y.copy_from(x),
    "copy_to": lambda x, y: lambda: x.copy_to(y),
    "call": lambda x, y: lambda: pg.aclnn.call("aclnnAbs", x, y),
    "plan": lambda x, y: pg.aclnn.plan("aclnnAbs", x, y).launch,
    **{
        each.__name__: each
        for each in (gather, often_repeated_gather, kernel, aicpu_kernel, shipped_kernel, pipeline)
    },
}


@pytest.mark.emulator
@pytest.mark.parametrize("call", CALLS)
def test_a_call_goes_to_the_stream_in_use(stream, call):
    x, y = pg.asarray(VALUES), pg.zeros(16)
    queue = CALLS[call](x, y)
    y.copy_from(np.zeros(16, np.float32))
    with paused(stream), pg.use_stream(stream):
        queue()
        assert not stream.query()
        pg.Stream.from_handle(0).synchronize(timeout=10)
    assert_array_equal(y.numpy(), VALUES)


@pytest.mark.parametrize("call", CALLS)
def test_a_call_in_a_capture_is_replayed(stream, call):
    x, y = pg.zeros(16), pg.zeros(16)
    queue = CALLS[call](x, y)
    with stream.capture() as graph:
        queue()
    for factor in (1, 2):
        x.copy_from(factor * VALUES)
        graph.launch()
        assert_array_equal(y.numpy(), factor * VALUES)


@pytest.mark.emulator
def test_fills_uploads_events_and_graphs_go_there_too(stream):
    with stream.capture() as graph:
        zeros = pg.zeros(4)
    for queue in (lambda: pg.zeros(4), lambda: pg.asarray(VALUES), graph.launch):
        with paused(stream), pg.use_stream(stream):
            queue()
            event = pg.Event()
            event.record()
            assert not event.query()
        stream.synchronize()
    assert not zeros.numpy().any()


def test_blocks_nest_and_end_with_an_exception(stream):
    default = pg.current_stream()
    assert (default.handle, pg.current_stream()) == (0, default)
    with pg.Stream() as inner:
        assert pg.current_stream() is default  # This block only owns.
        with pg.use_stream(stream) as entered:
            with pytest.raises(KeyError), pg.use_stream(inner):
                assert pg.current_stream() is inner
                raise KeyError
            with inner.capture():
                assert pg.current_stream() is inner
            assert pg.current_stream() is entered is stream
    assert pg.current_stream() is default
    assert not stream.is_closed


def test_each_thread_has_its_own(stream):
    seen = []
    with pg.use_stream(stream):
        thread = threading.Thread(target=lambda: seen.append(pg.current_stream().handle))
        thread.start()
        thread.join()
    assert seen == [0]


def test_generators_may_leave_in_any_order(stream):
    def hold(chosen):
        with pg.use_stream(chosen):
            yield

    with pg.Stream() as inner:
        first, second = hold(stream), hold(inner)
        next(first), next(second)
        first.close()
        assert pg.current_stream() is inner
        second.close()
    assert pg.current_stream().handle == 0


@pytest.mark.two_devices
def test_each_device_has_its_own(stream):
    x = pg.asarray(VALUES)
    with pg.Stream(device=1) as far, pg.use_stream(stream), pg.use_stream(far):
        assert (pg.current_stream(), pg.current_stream(0)) == (far, stream)
        assert pg.zeros(1).device.id == 1
        assert pg.take(x, pg.asarray([2], device=0)).numpy().tolist() == [3]
    assert pg.zeros(1).device.id == 0


@pytest.mark.emulator
def test_another_librarys_stream_can_be_current(stream):
    x, y = pg.asarray(VALUES), pg.zeros(16)
    with paused(stream), pg.use_stream(SimpleNamespace(npu_stream=stream.handle)):
        assert pg.current_stream().handle == stream.handle
        pg.aclnn.call("aclnnAbs", x, y)
        assert not stream.query()
    assert_array_equal(y.numpy(), VALUES)


def test_what_is_no_open_stream_is_refused(stream):
    with pytest.raises(TypeError, match="stream is None; pass a Stream"):
        pg.use_stream(None)
    with pg.use_stream(stream):
        stream.close()
        with pytest.raises(pg.ClosedError):
            pg.zeros(4)
    with pytest.raises(pg.ClosedError), pg.use_stream(stream):
        pass
    assert pg.current_stream().handle == 0


@pytest.mark.emulator
def test_a_pipeline_waits_for_the_stream_of_its_last_launch(stream):
    with pg.TilingPipeline() as pipe, paused(stream):
        with pg.use_stream(stream):
            assert pipe.core_stream is stream
            pipe.abs(pg.asarray(VALUES))
        with pytest.raises(pg.SyncTimeout):
            pipe.synchronize(timeout=0.02)


@pytest.mark.parametrize(
    "upload", [lambda x, host: x.copy_from(host), lambda x, host: pg.asarray(host)]
)
def test_a_capture_refuses_to_freeze_host_memory(stream, upload):
    x, pinned = pg.zeros(4), pg.pinned_empty(8)
    with stream.capture():
        for host in (VALUES[:4], pinned[::2], *[pinned[1:5]] * chosen_setting.is_old_release()):
            with pytest.raises(pg.AclError, match="pinned_empty"):
                upload(x, host)
        with pytest.raises(pg.AclError, match=r"ordinary host memory.*pinned_empty"):
            upload(x, VALUES[:4])


def test_a_capture_takes_numbers_as_constants(stream):
    x = pg.zeros(2)
    with stream.capture() as graph:
        x.copy_from([1, 2])
        y = pg.asarray([[3], [4]])
    graph.launch()
    assert (x.numpy().tolist(), y.numpy().tolist()) == ([1, 2], [[3], [4]])


@pytest.mark.two_devices
def test_a_capture_refuses_work_that_would_run_once_on_another_device(stream):
    x, index = pg.asarray([1.0, 2.0], device=1), pg.asarray([0], device=1)
    with stream.capture(), pytest.raises(pg.AclError, match="for device 1, so it would run once"):
        pg.take(x, index)
