"""Waits that take longer than a slice, and what they must not lose."""

import numpy as np
import pytest

import pyacl_gather as pg
from pyacl_gather.emulator import fail_next, live_objects, paused
from pyacl_gather.raw import ffi, lib

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.emulator]


def fail_on(stream, value=7):
    """Queue a gather that faults, and return its result."""
    x, index, out = pg.asarray([5, 6]), pg.asarray([1, value]), pg.empty(2, "i8")
    pg.aclnn.call("aclnnGather", x, 0, index, out, stream=stream)
    return out


def expire(waited):
    with pytest.raises(pg.SyncTimeout):
        waited.synchronize(timeout=0.01)


@pytest.fixture
def foreign():
    """Two streams of another library, as raw handles."""
    handles = [ffi.new("void**") for _ in range(2)]
    with pg.Device(0):
        assert [lib.aclrtCreateStream(each) for each in handles] == [0, 0]
        yield [each[0] for each in handles]
        assert [lib.aclrtDestroyStream(each[0]) for each in handles] == [0, 0]


def borrow(raw):
    return pg.Stream.from_handle(int(ffi.cast("uintptr_t", raw)))


def fail_unseen(raw):
    """Queue a copy whose memory is gone when it runs, without the package."""
    memory = ffi.new("void**")
    assert lib.aclrtMalloc(memory, 64, 0) == 0
    with borrow(raw) as stream, paused(stream):
        assert lib.aclrtMemsetAsync(memory[0], 64, 1, 64, raw) == 0
        assert lib.aclrtFree(memory[0]) == 0
    status = ffi.new("aclrtStreamStatus*", lib.ACL_STREAM_STATUS_NOT_READY)
    while status[0] != lib.ACL_STREAM_STATUS_COMPLETE:
        assert lib.aclrtStreamQuery(raw, status) == 0


@pytest.mark.parametrize("wait", ["stream", "event", "read"])
def test_a_stopped_context_is_found_by_a_synchronisation(stream, wait):
    assert lib.aclrtSetStreamFailureMode(ffi.NULL, lib.ACL_STOP_ON_FAILURE) == 0
    with paused(stream):
        out, event = fail_on(stream), stream.record_event()
    with pytest.raises(pg.DeviceFault, match="is 7") as caught:
        {"stream": stream.synchronize, "event": event.synchronize, "read": out.numpy}[wait]()
    assert caught.value.call == "aclrtSynchronizeStream"


@pytest.mark.parametrize("wait", ["stream", "event", "read"])
def test_a_fault_that_the_background_has_taken_is_raised_once(stream, wait):
    with paused(stream):
        out, event = fail_on(stream), stream.record_event()
        expire(stream)
    pg.zeros(1, stream=stream)
    with pytest.raises(pg.DeviceFault, match=r"(?s)aclnnGather, queued at test_waits"):
        {"stream": stream.synchronize, "event": event.synchronize, "read": out.numpy}[wait]()
    stream.synchronize()
    assert pg.gather([5, 6], 0, [1], stream=stream).tolist() == [6]


def test_a_capture_can_begin_behind_an_expired_wait(stream):
    x, index = pg.asarray([5, 6]), pg.asarray([1, 0])
    with paused(stream):
        first = pg.gather(x, 0, index, stream=stream)
        expire(stream)
        with stream.capture() as graph:
            second = pg.gather(first, 0, index)
    graph.launch(stream)
    assert second.numpy().tolist() == [5, 6]


def test_acls_timed_device_synchronisation_drops_a_fault(foreign):
    fail_unseen(foreign[0])
    with borrow(foreign[1]) as slow, paused(slow):
        pg.zeros(1, stream=slow)
        assert lib.aclrtSynchronizeDeviceWithTimeout(1) == lib.ACL_ERROR_RT_STREAM_SYNC_TIMEOUT
    assert lib.aclrtSynchronizeDevice() == 0


def test_the_devices_wait_keeps_a_fault_while_another_stream_is_slow(foreign):
    fail_unseen(foreign[0])
    event = pg.Event()
    with borrow(foreign[1]) as slow, paused(slow):
        assert lib.aclrtRecordEvent(ffi.cast("void*", event.handle), foreign[1]) == 0
        slow.close()
        expire(pg.Device(0))
        expire(pg.Device(0))
    with pytest.raises(pg.DeviceFault):
        pg.Device(0).synchronize()
    pg.Device(0).synchronize()


@pytest.mark.parametrize(
    ("free", "allocate"), [("aclrtFree", pg.empty), ("aclrtFreeHost", pg.pinned_empty)]
)
def test_memory_is_freed_once_the_fault_that_refused_it_is_raised(stream, free, allocate):
    def allocations():
        return sum(count for kind, count in live_objects().items() if "alloc" in kind)

    pg.empty_cache()
    before = allocations()
    allocate(1000, np.float32)
    fail_next(free, 507035)
    pg.empty_cache()
    stream.synchronize()
    assert allocations() == before
