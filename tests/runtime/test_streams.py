import math
import threading
import weakref

import numpy as np
import pytest
from support import run_python

import pyacl_gather as pg
from pyacl_gather.emulator import paused
from pyacl_gather.raw import ffi, lib

pytestmark = pytest.mark.usefixtures("runtime")


@pytest.fixture
def reverse(runtime):
    """Queues a gather that reverses three values."""
    index = pg.asarray([2, 1, 0])
    return lambda x, **options: pg.gather(x, 0, index, **options)


@pytest.fixture
def x(runtime):
    return pg.asarray([1, 2, 3])


@pytest.fixture
def raw_stream(runtime):
    handle = ffi.new("aclrtStream*")
    assert lib.aclrtCreateStream(handle) == 0
    return int(ffi.cast("uintptr_t", handle[0]))


def peek(array):
    """Read an array without the binding's waiting."""
    host = np.empty(array.shape, array.dtype)
    source = ffi.cast("void*", array.ptr)
    assert lib.aclrtMemcpy(ffi.from_buffer(host), host.nbytes, source, host.nbytes, 2) == 0
    return host.tolist()


@pytest.mark.emulator
def test_a_launch_returns_before_it_runs(stream, reverse, x):
    out = pg.zeros(3, "i8")
    with paused(stream):
        assert stream.query()
        reverse(x, out=out, stream=stream)
        assert (stream.query(), peek(out)) == (False, [0, 0, 0])
    stream.synchronize()
    assert (stream.query(), peek(out)) == (True, [3, 2, 1])


def test_work_runs_without_anyone_waiting_for_it(stream, reverse, x):
    pinned = pg.pinned_empty(3, "i8")
    for _ in range(3):  # Later rounds find the worker dozing.
        pinned[:] = 0
        reverse(x, stream=stream).copy_to(pinned, stream=stream)
        assert any(pinned.tolist() == [3, 2, 1] for _ in range(10**8))


@pytest.mark.emulator
def test_a_with_block_does_not_make_the_stream_current(stream, reverse, x):
    with paused(stream):
        assert reverse(x).numpy().tolist() == [3, 2, 1]
    with paused():
        reverse(x)
        assert stream.query()
        assert not pg.Stream.from_handle(0).query()


@pytest.mark.emulator
@pytest.mark.parametrize("how", ["event", "stream"])
def test_waiting_orders_two_streams(how, stream, reverse, x):
    with pg.Stream() as second:
        with paused(stream):
            middle = reverse(x, stream=stream)
            if how == "event":
                second.wait_event(stream.record_event())
            else:
                second.wait_stream(stream)
            result = reverse(middle, stream=second)
            with pytest.raises(pg.SyncTimeout):
                second.synchronize(timeout=0.01)
        assert result.numpy().tolist() == [1, 2, 3]


@pytest.mark.emulator
def test_a_bare_stream_is_not_ordered_unless_asked(stream, reverse, x):
    middle = pg.asarray([7, 8, 9])
    with pg.Stream(ordered=False) as bare, paused(stream):
        reverse(x, out=middle, stream=stream)
        assert reverse(middle, stream=bare).numpy().tolist() == [9, 8, 7]


@pytest.mark.emulator
def test_reading_does_not_wait_for_readers_but_writing_does(stream, reverse, x):
    writer = threading.Thread(target=x.copy_from, args=([7, 8, 9],))
    with paused(stream):
        result = reverse(x, stream=stream)
        assert x.numpy().tolist() == [1, 2, 3]
        writer.start()
        writer.join(0.05)
        assert writer.is_alive()
    writer.join()
    assert (result.numpy().tolist(), x.numpy().tolist()) == ([3, 2, 1], [7, 8, 9])


@pytest.mark.emulator
def test_pinned_copies_are_asynchronous_and_pageable_ones_take_a_snapshot(stream):
    pinned, pageable, back = pg.pinned_empty(2, "i8"), np.array([1, 2]), pg.pinned_empty(2, "i8")
    back[:] = 0
    with paused(stream):
        late, early = pg.asarray(pinned, stream=stream), pg.asarray(pageable, stream=stream)
        early.copy_to(back, stream=stream)
        pinned[:], pageable[:] = [3, 4], [5, 6]
        assert back.tolist() == [0, 0]
    assert pg.asarray(back).numpy().tolist() == [1, 2]  # Waits for the copy into `back`.
    assert late.numpy().tolist() == [3, 4]


@pytest.mark.emulator
@pytest.mark.parametrize("subject", ["stream", "event", "device"])
def test_a_timeout_leaves_the_work_running(subject, stream, reverse, x):
    with paused(stream):
        result = reverse(x, stream=stream)
        waitable = {"stream": stream, "event": stream.record_event(), "device": x.device}[subject]
        for timeout in (0, 0.01):
            with pytest.raises(TimeoutError, match="still busy") as caught:
                waitable.synchronize(timeout)
    assert caught.value.code == (507047 if subject == "event" else 507046)
    waitable.synchronize(math.inf)
    assert peek(result) == [3, 2, 1]
    waitable.synchronize(0)


@pytest.mark.parametrize("timeout", [-1, math.nan, "1"])
def test_a_bad_timeout_is_refused(timeout, stream):
    with pytest.raises(pg.InvalidArgumentError, match="timeout is"):
        stream.synchronize(timeout)


@pytest.mark.emulator
def test_closing_finishes_the_work(reverse, x):
    with pg.Stream() as stream, paused(stream):
        result = reverse(x, stream=stream)
    assert peek(result) == [3, 2, 1]
    stream.close()
    assert stream.is_closed
    for use in (
        stream.query,
        stream.__enter__,
        lambda: stream.handle,
        lambda: reverse(x, stream=stream),
    ):
        with pytest.raises(pg.ClosedError, match="Stream is closed"):
            use()


@pytest.mark.emulator
def test_closing_after_a_timeout_abandons_the_stream_but_not_its_memory(reverse, x):
    stream = pg.Stream()
    with paused(stream):
        result = reverse(pg.asarray([4, 5, 6]), stream=stream)
        with pytest.raises(pg.SyncTimeout):
            stream.synchronize(0)
        with pytest.warns(RuntimeWarning, match="abandoned"):
            stream.close()
        pg.empty_cache()
        pg.zeros(3, "i8")
    assert result.numpy().tolist() == [6, 5, 4]
    assert pg.emulator.live_objects()["streams"] == 0


@pytest.mark.emulator
@pytest.mark.parametrize("waited_for", ["device", "dependent stream"])
def test_a_timeout_gives_up_on_every_stream_that_held_it_up(waited_for, reverse, x):
    first, second = pg.Stream(), pg.Stream()
    with paused(first):
        result = reverse(x, stream=first)
        second.wait_stream(first)
        with pytest.raises(pg.SyncTimeout):
            (x.device if waited_for == "device" else second).synchronize(0)
        for stream in (first, second):
            with pytest.warns(RuntimeWarning, match="abandoned"):
                stream.close()
    assert result.numpy().tolist() == [3, 2, 1]


@pytest.mark.emulator
def test_closing_waits_again_once_the_work_that_timed_out_is_done(reverse, x):
    stream = pg.Stream()
    with paused(stream):
        reverse(x, stream=stream)
        with pytest.raises(pg.SyncTimeout):
            stream.synchronize(0)
    closer = threading.Thread(target=stream.close)
    with paused(stream):
        result = reverse(x, stream=stream)
        closer.start()
        closer.join(0.2)
        assert closer.is_alive()
    closer.join()
    assert peek(result) == [3, 2, 1]


def test_a_device_wait_times_out_on_a_stream_that_we_have_never_seen(raw_stream):
    gate = ffi.new("aclrtEvent*")
    assert lib.aclrtCreateEventWithFlag(gate, lib.ACL_EVENT_SYNC) == 0
    assert lib.aclrtStreamWaitEvent(ffi.cast("void*", raw_stream), gate[0]) == 0
    with pytest.raises(pg.SyncTimeout):
        pg.Device(0).synchronize(0.01)
    assert lib.aclrtRecordEvent(gate[0], ffi.NULL) == 0
    pg.Device(0).synchronize()


@pytest.mark.emulator
def test_a_dropped_stream_lasts_until_its_work_is_done(reverse, x):
    gate, stream = pg.Stream(), pg.Stream()
    with paused(gate):
        stream.wait_stream(gate)
        result = reverse(x, stream=stream)
        del stream
        assert pg.emulator.live_objects()["streams"] == 2
    assert result.numpy().tolist() == [3, 2, 1]
    assert pg.emulator.live_objects()["streams"] == 1


@pytest.mark.emulator
def test_more_launches_than_the_device_queue_holds(stream, reverse, x):
    with paused(stream):
        for _ in range(2000):
            x = reverse(x, stream=stream)
    for _ in range(3001):
        x = reverse(x, stream=stream)
    assert pg.emulator.live_objects()["events"] <= 8
    assert x.numpy().tolist() == [3, 2, 1]


@pytest.mark.emulator
def test_an_event_can_be_recorded_again(stream):
    event = pg.Event()
    assert event.query()
    event.synchronize()
    stream.wait_event(event)
    for _ in range(2):
        with paused(stream):
            assert stream.record_event(event) is event
            assert not event.query()
        event.synchronize()
        assert event.query()


@pytest.mark.emulator
def test_elapsed_time(stream, reverse, x):
    start, end = pg.Event(enable_timing=True), pg.Event(enable_timing=True)
    start.record(stream)
    with paused(stream):
        reverse(x, stream=stream)
        end.record(stream)
        with pytest.raises(pg.AclError, match="not completed"):
            start.elapsed_time(end)
    end.synchronize()
    assert start.elapsed_time(end) == -end.elapsed_time(start) > 0
    with pytest.raises(pg.InvalidArgumentError, match="enable_timing"):
        start.elapsed_time(stream.record_event())


@pytest.mark.two_devices
def test_events_stay_on_their_device(stream):
    event = pg.Event(device=1)
    for misuse in (stream.record_event, stream.wait_event):
        with pytest.raises(pg.InvalidArgumentError, match="event is on device 1"):
            misuse(event)


def test_a_borrowed_stream_is_not_destroyed(raw_stream, reverse, x):
    with pg.Stream.from_handle(raw_stream) as borrowed:
        assert borrowed.handle == raw_stream
        result = reverse(x, stream=borrowed)
    assert peek(result) == [3, 2, 1]
    assert lib.aclrtDestroyStream(ffi.cast("void*", raw_stream)) == 0


def test_arrays_survive_the_owner_destroying_a_borrowed_stream(raw_stream, reverse, x):
    result = reverse(x, stream=pg.Stream.from_handle(raw_stream))
    assert lib.aclrtDestroyStream(ffi.cast("void*", raw_stream)) == 0
    assert result.numpy().tolist() == [3, 2, 1]


@pytest.mark.emulator
def test_borrowing_one_of_our_streams_keeps_it_alive(reverse, x):
    stream = pg.Stream()
    borrowed = pg.Stream.from_handle(stream.handle)
    del stream
    assert pg.emulator.live_objects()["streams"] == 1
    assert reverse(x, stream=borrowed).numpy().tolist() == [3, 2, 1]
    borrowed.close()
    assert pg.emulator.live_objects()["streams"] == 0


@pytest.mark.emulator
def test_npu_stream_is_read_at_every_launch(raw_stream, reverse, x):
    class Foreign:
        reads = 0

        @property
        def npu_stream(self):
            self.reads += 1
            return raw_stream

    foreign, borrowed = Foreign(), pg.Stream.from_handle(raw_stream)
    with paused(borrowed):
        result = reverse(reverse(x, stream=foreign), stream=foreign)
        assert (foreign.reads, borrowed.query()) == (2, False)
    assert result.numpy().tolist() == [1, 2, 3]


@pytest.mark.emulator
def test_the_owner_of_a_stream_is_kept_until_our_work_is_done(raw_stream, reverse, x):
    class Foreign:
        npu_stream = raw_stream

    owner = Foreign()
    alive = weakref.ref(owner)
    with paused(owner):
        reverse(x, stream=owner)
        del owner
        reverse(x, stream=Foreign())
        pg.memory_stats()
        assert alive() is not None
    x.device.synchronize()
    assert alive() is None


@pytest.mark.emulator
def test_a_wrapper_of_our_own_stream_does_not_keep_itself_alive(reverse, x):
    class Wrapper:
        def __init__(self):
            self.stream = pg.Stream()
            self.npu_stream = self.stream.handle

    streams, wrapper = pg.emulator.live_objects()["streams"], Wrapper()
    results = [reverse(x, stream=wrapper) for _ in range(3)]
    del wrapper
    x.device.synchronize()
    assert pg.emulator.live_objects()["streams"] == streams
    assert [each.numpy().tolist() for each in results] == [[3, 2, 1]] * 3


@pytest.mark.emulator
def test_every_read_inside_using_waits_for_the_stream(stream):
    array = pg.zeros(2, "u1")
    pointer, raw = ffi.cast("void*", array.ptr), ffi.cast("void*", stream.handle)
    with stream.using(array):
        for value in range(1, 20):
            assert lib.aclrtMemsetAsync(pointer, 2, value, 2, raw) == 0
            assert array.numpy().tolist() == [value, value]
    stream.synchronize()
    with paused(stream):
        stream.record_event()
        assert array.numpy().tolist() == [19, 19]


@pytest.mark.emulator
def test_using_keeps_memory_for_a_launch_made_elsewhere(stream):
    source, target = pg.asarray([1, 2, 3]), pg.empty(3, "i8")
    with paused(stream):
        with stream.using(source, target):
            dst, src, raw = (ffi.cast("void*", n) for n in (target.ptr, source.ptr, stream.handle))
            assert lib.aclrtMemcpyAsync(dst, 24, src, 24, 3, raw) == 0
        del source
        pg.zeros(3, "i8")
    assert target.numpy().tolist() == [1, 2, 3]
    with pytest.raises(TypeError, match="pinned_empty"):
        stream.using(np.ones(3))


@pytest.mark.emulator
@pytest.mark.parametrize(
    "wait",
    [
        "stream.synchronize()",
        "result.numpy()",
        "stream.record_event().synchronize()",
        "pg.Device(0).synchronize()",
        "stream.close()",
        "[pg.gather(x, 0, x, out=result, stream=stream) for _ in range(3000)]",
    ],
)
def test_ctrl_c_interrupts_a_wait_and_exit_abandons_the_stream(wait):
    code = f"""
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        x, stream = pg.asarray([1, 0]), pg.Stream()
        pause = pg.emulator.paused(stream)
        pause.__enter__()
        result = pg.gather(x, 0, x, stream=stream)
        try:
            threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
            {wait}
        except KeyboardInterrupt:
            print("interrupted")
    """
    result = run_python(code)
    assert result.stdout == "interrupted\n"
    assert "abandoned" in result.stderr
