"""Exception callbacks, task ids and address ranges."""

import pytest
from acl_calls import NULL, SYNC, TIME_LINE, create, error_text, fetch, fill, is_busy, new, ok

from pyacl_gather.raw import ffi, lib

pytestmark = pytest.mark.emulator

FAULT = 507035


@pytest.fixture
def told(acl):
    """What the callback in the one shared slot has been told."""
    seen = []

    @ffi.callback("void(aclrtExceptionInfo*)")
    def note(info):
        parts = ("StreamId", "TaskId", "DeviceId", "ErrorCode")
        seen.append(tuple(getattr(lib, f"aclrtGet{each}FromExceptionInfo")(info) for each in parts))

    ok(lib.aclrtSetExceptionInfoCallback(note))
    yield seen
    ok(lib.aclrtSetExceptionInfoCallback(NULL))


def test_the_callback_names_each_failed_task(acl, told):
    stream, data, expected = acl.stream(), acl.upload(), []
    for _ in range(2):
        fill(data, 1, stream)
        acl.queue_fault(stream)
        task = fetch("uint32_t", lib.aclrtGetThreadLastTaskId)
        expected.append((fetch("int32_t", lib.aclrtStreamGetId, stream), task, 0, FAULT))
    assert lib.aclrtSynchronizeStream(stream) == FAULT
    assert told == expected
    assert len(set(told)) == 2


def test_of_all_queries_only_a_timing_events_runs_the_callback(acl, told):
    stream = acl.stream()
    events = [create(lib.aclrtCreateEventExWithFlag, flags) for flags in (SYNC, SYNC | TIME_LINE)]
    acl.queue_fault(stream)
    for event in events:
        ok(lib.aclrtRecordEvent(event, stream))
    while is_busy(stream):
        pass
    for count, event in enumerate(events):
        assert fetch("aclrtEventRecordedStatus", lib.aclrtQueryEventStatus, event) == 1
        assert len(told) == count
        ok(lib.aclrtDestroyEvent(event))
    assert lib.aclrtSynchronizeStream(stream) == FAULT


def test_an_events_wait_leaves_the_text_and_the_fault(acl, told):
    stream, event = acl.stream(), acl.event()
    acl.queue_fault(stream, bad_index=41)
    ok(lib.aclrtRecordEvent(event, stream))
    ok(lib.aclrtSynchronizeEvent(event))
    assert (len(told), "is 41" in error_text()) == (1, True)
    assert lib.aclrtSynchronizeStream(stream) == FAULT


@pytest.mark.release_9
def test_a_registered_callback_runs_beside_the_shared_one_until_it_is_taken_off(acl, told):
    stream, calls = acl.stream(), []
    callback = ffi.callback("void(aclrtExceptionInfo*)", calls.append)
    for change in (
        lib.aclrtExceptionInfoCallbackRegister,
        lib.aclrtExceptionInfoCallbackUnregister,
    ):
        ok(change(callback))
        acl.queue_fault(stream)
        assert lib.aclrtSynchronizeStream(stream) == FAULT
        assert change(NULL) == 107000
    assert (len(calls), len(told)) == (1, 2)


def test_no_exception_has_no_ids(acl):
    assert lib.aclrtGetTaskIdFromExceptionInfo(NULL) == 2**32 - 1


@pytest.mark.release_9
def test_an_address_range_is_that_of_the_allocation(acl):
    data, base, size = acl.upload(), new(), new("size_t")
    ok(lib.aclrtMemGetAddressRange(ffi.cast("char*", data) + 100, base, size))
    assert (base[0], size[0]) == (data, 128)
    assert lib.aclrtMemGetAddressRange(size, base, size) == 107000
    assert lib.aclrtMemGetAddressRange(data, NULL, NULL) == 107000
