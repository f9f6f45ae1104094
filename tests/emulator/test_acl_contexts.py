"""Devices, contexts and the threads that use them."""

import pytest
from acl_calls import (
    D2D,
    DATA,
    NULL,
    SYNC,
    create,
    current_context,
    fetch,
    fill,
    holds,
    in_background,
    is_busy,
    new,
    ok,
    on_new_thread,
)
from chosen_setting import marked

from pyacl_gather.raw import ffi, lib

pytestmark = pytest.mark.emulator

IGNORE = ffi.callback("void(void*)", lambda _: None)


@pytest.fixture
def second_device(acl):
    """Device 1 is current, with one reference. The package has no part in it."""
    acl.callback(lib.aclrtSetCurrentContext, current_context())
    acl.callback(lib.aclrtResetDeviceForce, 1)
    ok(lib.aclrtSetDevice(1))


def current_device():
    return fetch("int32_t", lib.aclrtGetDevice)


@pytest.mark.parametrize("device", [-1, 64])
def test_an_unknown_device_is_refused(acl, device):
    assert lib.aclrtSetDevice(device) == 107001
    assert lib.aclrtResetDevice(device) == 107001
    assert lib.aclrtCreateContext(new(), device) == 107001
    assert current_device() == 0


def test_threads_share_the_default_context(second_device):
    def enter():
        ok(lib.aclrtSetDevice(1))
        return current_context()

    assert on_new_thread(enter) == current_context()


def test_set_device_displaces_an_explicit_context(acl, second_device):
    default = current_context()
    assert acl.context(1) == current_context() != default
    ok(lib.aclrtSetDevice(1))
    assert current_context() == default


def test_the_last_reset_ends_the_context_for_every_thread(second_device):
    ok(lib.aclrtSetDevice(1))
    ok(on_new_thread(lib.aclrtResetDevice, 1))
    assert current_device() == 1
    ok(on_new_thread(lib.aclrtResetDevice, 1))
    assert lib.aclrtGetDevice(new("int32_t")) == 107002
    assert lib.aclrtResetDevice(1) == 507007


def test_the_last_reset_takes_streams_events_and_memory_with_it(acl, second_device):
    stream, event, data = acl.stream(), acl.event(), acl.upload()
    ok(lib.aclrtResetDevice(1))
    ok(lib.aclrtSetDevice(1))
    assert lib.aclrtSynchronizeStream(stream) == 107017
    assert lib.aclrtSynchronizeEvent(event) == 107017
    assert lib.aclrtFree(data) == 107000


def test_reset_waits_for_queued_work(acl, second_device):
    stream, result = acl.stream(), acl.pinned()
    gate = acl.event("flag")
    ok(lib.aclrtStreamWaitEvent(stream, gate))
    fill(result, 7, stream)
    with in_background(lib.aclrtResetDevice, 1) as reset:
        ok(lib.aclrtRecordEvent(gate, NULL))
    ok(reset.result())
    assert set(ffi.buffer(result, DATA.size)[:]) == {7}


def test_a_forced_reset_ignores_references_and_blocked_work(acl, second_device):
    ok(lib.aclrtSetDevice(1))
    acl.block(acl.stream())
    ok(lib.aclrtResetDeviceForce(1))
    assert lib.aclrtGetDevice(new("int32_t")) == 107002
    assert lib.aclrtResetDeviceForce(1) == 507007


def test_an_explicit_context_outlives_a_reset(acl, second_device):
    acl.context(1)
    data = acl.upload()
    ok(lib.aclrtResetDevice(1))
    assert holds(data, DATA)


@pytest.mark.release_9
def test_a_new_context_is_current_and_has_its_own_default_stream(acl):
    before = fetch("void*", lib.aclrtCtxGetCurrentDefaultStream)
    assert acl.context(1) == current_context()
    assert current_device() == 1
    assert fetch("void*", lib.aclrtCtxGetCurrentDefaultStream) != before


def test_setting_a_context_switches_device_but_takes_no_reference(acl, second_device):
    default = current_context()
    acl.context(0)
    ok(lib.aclrtSetCurrentContext(default))
    assert current_device() == 1
    assert [lib.aclrtResetDevice(1), lib.aclrtResetDevice(1)] == [0, 507007]


def test_destroying_the_current_context_leaves_none(acl):
    ok(lib.aclrtDestroyContext(acl.context()))
    assert lib.aclrtGetCurrentContext(new()) == 107002


def test_destroying_another_context_keeps_the_current_one(acl):
    first, second = acl.context(), acl.context()
    ok(lib.aclrtDestroyContext(first))
    assert current_context() == second


def test_the_default_context_cannot_be_destroyed(acl):
    assert lib.aclrtDestroyContext(current_context()) == 107002


NEED_A_CONTEXT = {
    "GetDevice": lambda s, e, p: [new("int32_t")],
    "GetCurrentContext": lambda s, e, p: [new()],
    "Malloc": lambda s, e, p: [new(), 8, 0],
    "MallocHost": lambda s, e, p: [new(), 8],
    "Memcpy": lambda s, e, p: [p, 8, p + 64, 8, D2D],
    "Memset": lambda s, e, p: [p, 8, 1, 8],
    "MemsetAsync": lambda s, e, p: [p, 8, 1, 8, s],
    "GetMemInfo": lambda s, e, p: [1, new("size_t"), new("size_t")],
    "CreateEvent": lambda s, e, p: [new()],
    "CreateEventExWithFlag": lambda s, e, p: [new(), SYNC],
    "RecordEvent": lambda s, e, p: [e, s],
    "CreateStream": lambda s, e, p: [new()],
    "DestroyStream": lambda s, e, p: [s],
    "SynchronizeStream": lambda s, e, p: [s],
    "StreamQuery": lambda s, e, p: [s, new("aclrtStreamStatus")],
    "StreamWaitEvent": lambda s, e, p: [s, e],
    "SynchronizeDevice": lambda s, e, p: [],
}


@pytest.mark.parametrize("name", NEED_A_CONTEXT)
def test_a_new_thread_has_no_context(acl, name):
    arguments = NEED_A_CONTEXT[name](acl.stream(), acl.event(), acl.upload())
    assert on_new_thread(getattr(lib, f"aclrt{name}"), *arguments) == 107002


NEED_NO_CONTEXT = {
    "Free": lambda acl, e: [acl.upload()],
    "FreeHost": lambda acl, e: [acl.pinned()],
    "PointerGetAttributes": lambda acl, e: [acl.upload(), new("aclrtPtrAttributes")],
    "DestroyEvent": lambda acl, e: [e],
    "SynchronizeEvent": lambda acl, e: [e],
    "QueryEventStatus": lambda acl, e: [e, new("aclrtEventRecordedStatus")],
    "EventElapsedTime": lambda acl, e: [new("float"), e, e],
    "GetDeviceCount": lambda acl, e: [new("uint32_t")],
}


@pytest.mark.parametrize("name", NEED_NO_CONTEXT)
def test_some_calls_need_no_context(acl, name):
    event = acl.event()
    ok(lib.aclrtRecordEvent(event, NULL))
    ok(lib.aclrtSynchronizeEvent(event))
    ok(on_new_thread(getattr(lib, f"aclrt{name}"), *NEED_NO_CONTEXT[name](acl, event)))


NEED_THEIR_OWN_STREAM = {
    "MemcpyAsync": lambda s, e, p: [p, 8, p + 64, 8, D2D, s],
    "MemsetAsync": lambda s, e, p: [p, 8, 1, 8, s],
    "RecordEvent": lambda s, e, p: [e, s],
    "StreamWaitEvent": lambda s, e, p: [s, e],
    "LaunchHostFunc": lambda s, e, p: [s, IGNORE, NULL],
    "LaunchCallback": lambda s, e, p: [IGNORE, NULL, 1, s],
    "DestroyStream": lambda s, e, p: [s],
}


@pytest.mark.parametrize("name", marked(NEED_THEIR_OWN_STREAM, release_9=["LaunchHostFunc"]))
def test_a_stream_of_another_context_takes_no_work(acl, name):
    arguments = NEED_THEIR_OWN_STREAM[name](acl.stream(), acl.event(), acl.upload())
    acl.context()
    assert getattr(lib, f"aclrt{name}")(*arguments) == 107003


def test_a_stream_of_another_context_can_be_waited_for(acl):
    stream, data = acl.stream(), acl.upload()
    fill(data, 7, stream)
    acl.context()
    ok(lib.aclrtSynchronizeStream(stream))
    assert not is_busy(stream)
    assert holds(data, 7)


def test_an_event_of_another_context_can_be_recorded(acl):
    event = create(lib.aclrtCreateEvent)
    acl.context()
    ok(lib.aclrtRecordEvent(event, NULL))
    ok(lib.aclrtDestroyEvent(event))


def test_device_synchronisation_covers_the_current_context_only(acl):
    acl.block(acl.stream())
    assert lib.aclrtSynchronizeDeviceWithTimeout(1) == 507046
    acl.context()
    ok(lib.aclrtSynchronizeDeviceWithTimeout(1))
