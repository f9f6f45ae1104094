"""What a stream and its context do after a task has faulted."""

import pytest
from acl_calls import (
    D2D,
    DATA,
    NULL,
    error_text,
    fill,
    holds,
    host,
    is_busy,
    new,
    ok,
    paused,
)
from chosen_setting import marked

from pyacl_gather.raw import ffi, lib

pytestmark = pytest.mark.emulator

FAULT = 507035
IGNORE = ffi.callback("void(void*)", lambda _: None)


def test_stream_synchronisation_reports_a_fault_once(acl):
    stream = acl.stream()
    acl.queue_fault(stream)
    assert [lib.aclrtSynchronizeStream(stream) for _ in range(2)] == [FAULT, 0]


def test_device_synchronisation_reports_a_fault_once(acl):
    stream = acl.stream()
    acl.queue_fault(stream)
    assert [lib.aclrtSynchronizeDevice(), lib.aclrtSynchronizeStream(stream)] == [FAULT, 0]


def test_later_tasks_still_run(acl):
    stream, data = acl.stream(), acl.upload()
    with paused(stream):
        acl.queue_fault(stream)
        fill(data, 7, stream)
    assert lib.aclrtSynchronizeStream(stream) == FAULT
    assert holds(data, 7)


def test_only_a_synchronisation_of_that_stream_shows_the_fault(acl):
    stream, event = acl.stream(), acl.event()
    acl.queue_fault(stream)
    ok(lib.aclrtRecordEvent(event, stream))
    ok(lib.aclrtSynchronizeEvent(event))
    assert not is_busy(stream)
    ok(lib.aclrtSynchronizeStream(acl.stream()))
    assert lib.aclrtSynchronizeStream(stream) == FAULT


def test_the_first_of_two_faults_is_kept(acl):
    stream = acl.stream()
    acl.queue_fault(stream, bad_index=41)
    acl.queue_fault(stream, bad_index=42)
    assert lib.aclrtSynchronizeStream(stream) == FAULT
    assert "is 41" in error_text()


@pytest.mark.release_9
def test_a_pageable_copy_returns_an_earlier_fault(acl):
    stream = acl.stream()
    acl.queue_fault(stream)
    assert lib.aclrtMemcpyAsync(acl.malloc(128), 128, host(DATA), 128, 1, stream) == FAULT


@pytest.fixture
def stopping(acl):
    """A stream that stops on failure, in a context of its own."""
    acl.context()
    stream = acl.stream()
    ok(lib.aclrtSetStreamFailureMode(stream, lib.ACL_STOP_ON_FAILURE))
    return stream


STOPPED_CALLS = {
    "MemsetAsync": lambda s, e, p: [p, 8, 1, 8, s],
    "MemcpyAsync": lambda s, e, p: [p, 8, p + 64, 8, D2D, s],
    "RecordEvent": lambda s, e, p: [e, s],
    "StreamWaitEvent": lambda s, e, p: [s, e],
    "LaunchHostFunc": lambda s, e, p: [s, IGNORE, NULL],
    "SynchronizeStream": lambda s, e, p: [s],
    "StreamQuery": lambda s, e, p: [s, new("aclrtStreamStatus")],
    "SynchronizeDevice": lambda s, e, p: [],
    "SynchronizeEvent": lambda s, e, p: [e],
    "QueryEventStatus": lambda s, e, p: [e, new("aclrtEventRecordedStatus")],
}


@pytest.mark.parametrize("name", marked(STOPPED_CALLS, release_9=["LaunchHostFunc"]))
def test_a_stop_is_sticky_and_covers_the_whole_context(acl, stopping, name):
    sibling, event = acl.stream(), acl.event()
    ok(lib.aclrtRecordEvent(event, sibling))
    acl.queue_fault(stopping)
    assert lib.aclrtSynchronizeStream(stopping) == FAULT
    function, arguments = getattr(lib, f"aclrt{name}"), STOPPED_CALLS[name]
    assert [function(*arguments(sibling, event, acl.upload())) for _ in range(2)] == [FAULT] * 2


def test_a_stop_drops_later_tasks(acl, stopping):
    data, release = acl.upload(), acl.block(stopping)
    acl.queue_fault(stopping)
    fill(data, 7, stopping)
    release()
    assert lib.aclrtSynchronizeStream(stopping) == FAULT
    assert holds(data, DATA)


def test_a_stop_spares_other_contexts(acl, stopping):
    acl.queue_fault(stopping)
    assert lib.aclrtSynchronizeStream(stopping) == FAULT
    acl.context()
    data = acl.upload()
    fill(data, 7, NULL)
    ok(lib.aclrtSynchronizeDevice())
    assert holds(data, 7)


@pytest.mark.parametrize(("mode", "status"), [(0, 207000), (1, 0), (2, 107000)])
def test_stop_on_failure_cannot_be_undone(stopping, mode, status):
    assert lib.aclrtSetStreamFailureMode(stopping, mode) == status
