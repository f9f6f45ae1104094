"""Error text, NULL arguments and stale handles."""

import pytest
from acl_calls import D2D, NULL, error_text, new, ok, on_new_thread
from chosen_setting import marked

import pyacl_gather as pg
from pyacl_gather.raw import ffi, lib

pytestmark = pytest.mark.emulator


def test_reading_the_text_clears_it(acl):
    lib.aclrtSetDevice(41)
    assert "[aclrtSetDevice] there is no device 41" in error_text()
    assert error_text() is None


def test_unread_messages_pile_up_across_successes(acl):
    lib.aclrtSetDevice(41)
    ok(lib.aclrtSynchronizeDevice())
    lib.aclrtSetDevice(42)
    first, second = error_text().splitlines()
    assert "41" in first
    assert "42" in second


def test_a_flood_of_messages_keeps_the_newest(acl):
    for device in range(1000, 2000):
        lib.aclrtSetDevice(device)
    text = error_text()
    assert "device 1999" in text
    assert "device 1000" not in text


def test_errors_belong_to_their_thread(acl):
    lib.aclrtSetDevice(41)
    assert on_new_thread(lambda: (error_text(), lib.aclrtPeekAtLastError(0))) == (None, 0)


def test_without_a_context_the_text_gains_a_complaint_about_that(acl):
    text = on_new_thread(lambda: lib.aclrtSetDevice(41) and error_text())
    assert "device 41" in text
    assert "no context" in text


def test_only_get_clears_the_last_error(acl):
    lib.aclrtSetDevice(41)
    lib.aclrtFree(NULL)  # Caught by the ACL layer, so the runtime never hears of it.
    calls = [lib.aclrtPeekAtLastError, lib.aclrtGetLastError, lib.aclrtPeekAtLastError]
    assert [call(0) for call in calls] == [107001, 107001, 0]


def test_an_ordered_failure_happens_once_and_has_no_effect(acl):
    data = acl.upload()
    pg.emulator.fail_next("aclrtFree", 507899)
    assert [lib.aclrtFree(data) for _ in range(2)] == [507899, 0]


NULL_ARGUMENTS = {
    "GetVersion": [NULL, NULL, NULL],
    "GetDeviceCount": [NULL],
    "GetDevice": [NULL],
    "GetDeviceInfo": [0, 201, NULL],
    "GetRunMode": [NULL],
    "CreateContext": [NULL, 0],
    "DestroyContext": [NULL],
    "SetCurrentContext": [NULL],
    "GetCurrentContext": [NULL],
    "CtxGetCurrentDefaultStream": [NULL],
    "CreateStream": [NULL],
    "DestroyStreamForce": [NULL],
    "StreamQuery": [NULL, NULL],
    "StreamGetId": [NULL, NULL],
    "CreateEvent": [NULL],
    "DestroyEvent": [NULL],
    "RecordEvent": [NULL, NULL],
    "ResetEvent": [NULL, NULL],
    "StreamWaitEvent": [NULL, NULL],
    "SynchronizeEvent": [NULL],
    "QueryEventStatus": [NULL, NULL],
    "EventElapsedTime": [NULL, NULL, NULL],
    "Malloc": [NULL, 8, 0],
    "MallocHost": [NULL, 8],
    "Free": [NULL],
    "FreeHost": [NULL],
    "FreeWithDevSync": [NULL],
    "HostRegister": [NULL, 8, 0, NULL],
    "HostUnregister": [NULL],
    "GetMemInfo": [1, NULL, NULL],
    "PointerGetAttributes": [NULL, NULL],
    "LaunchHostFunc": [NULL, NULL, NULL],
    "LaunchCallback": [NULL, NULL, 1, NULL],
}
NEWER = ("GetDeviceInfo", "CtxGetCurrentDefaultStream", "FreeWithDevSync", "LaunchHostFunc")


@pytest.mark.parametrize("name", marked(NULL_ARGUMENTS, release_9=NEWER))
def test_null_is_caught_by_the_acl_layer(acl, name):
    assert getattr(lib, f"aclrt{name}")(*NULL_ARGUMENTS[name]) == 100000
    assert error_text().startswith(f"[aclrt{name}] ")


def bad_handles(acl, make, destroy, other_kind):
    """A destroyed handle whose place has been taken, one of another kind, and garbage."""
    stale = make()
    ok(destroy(stale))
    make()
    return [stale, other_kind, ffi.cast("void*", 8)]


STREAM_CALLS = {
    "DestroyStream": lambda s, acl: [s],
    "DestroyStreamForce": lambda s, acl: [s],
    "SynchronizeStream": lambda s, acl: [s],
    "StreamQuery": lambda s, acl: [s, new("aclrtStreamStatus")],
    "StreamAbort": lambda s, acl: [s],
    "SetStreamFailureMode": lambda s, acl: [s, 1],
    "RecordEvent": lambda s, acl: [acl.event(), s],
    "StreamWaitEvent": lambda s, acl: [s, acl.event()],
    "MemcpyAsync": lambda s, acl: [acl.upload(), 8, acl.upload(), 8, D2D, s],
    "MemsetAsync": lambda s, acl: [acl.upload(), 8, 7, 8, s],
    "SubscribeReport": lambda s, acl: [1, s],
}

EVENT_CALLS = {
    "DestroyEvent": lambda e: [e],
    "RecordEvent": lambda e: [e, NULL],
    "ResetEvent": lambda e: [e, NULL],
    "StreamWaitEvent": lambda e: [NULL, e],
    "SynchronizeEvent": lambda e: [e],
    "QueryEventStatus": lambda e: [e, new("aclrtEventRecordedStatus")],
    "EventElapsedTime": lambda e: [new("float"), e, e],
}


@pytest.mark.parametrize("name", STREAM_CALLS)
def test_a_bad_stream_gives_a_status(acl, name):
    for handle in bad_handles(acl, acl.stream, lib.aclrtDestroyStream, acl.event()):
        assert getattr(lib, f"aclrt{name}")(*STREAM_CALLS[name](handle, acl)) == 107017


@pytest.mark.parametrize("name", EVENT_CALLS)
def test_a_bad_event_gives_a_status(acl, name):
    for handle in bad_handles(acl, acl.event, lib.aclrtDestroyEvent, acl.stream()):
        assert getattr(lib, f"aclrt{name}")(*EVENT_CALLS[name](handle)) == 107017


@pytest.mark.parametrize("name", ["SetCurrentContext", "DestroyContext"])
def test_a_bad_context_gives_a_status(acl, name):
    stream, stale = acl.stream(), acl.context()
    ok(lib.aclrtDestroyContext(stale))
    for handle in (stale, stream, ffi.cast("void*", 8)):
        assert getattr(lib, f"aclrt{name}")(handle) == 107000
