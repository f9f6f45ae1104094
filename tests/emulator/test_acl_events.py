"""The three kinds of event: aclrtCreateEvent (plain), WithFlag (flag) and ExWithFlag (ex)."""

import math

import pytest
from acl_calls import (
    A2,
    A950,
    D2D,
    NULL,
    P310,
    SYNC,
    TIME_LINE,
    create,
    fetch,
    fill,
    holds,
    is_busy,
    new,
    ok,
    paused,
)

from pyacl_gather.raw import lib

pytestmark = pytest.mark.emulator

every_kind = pytest.mark.parametrize("kind", ["plain", "flag", "ex"])


def is_complete(event):
    return fetch("aclrtEventRecordedStatus", lib.aclrtQueryEventStatus, event) == 1


def recorded(event, stream=NULL):
    ok(lib.aclrtRecordEvent(event, stream))
    return event


def elapsed(start, end):
    ms = new("float")
    ok(lib.aclrtEventElapsedTime(ms, start, end))
    return ms[0]


@pytest.mark.parametrize(
    ("flags", "with_flag", "ex"),
    [(flags, 0, 0) for flags in (1, 2, 3, 8, 9, 10, 11)]
    + [(0x10, 0, 107000), (0x20, 0, 107000), (0x40, 107000, 0)]
    + [(flags, 107000, 107000) for flags in (0, 4, 0x11, 0x28, 0x30, 0x41, 0x80)],
)
def test_flags_combine_or_stand_alone(acl, flags, with_flag, ex):
    acl.context(1)  # Its end releases the events.
    assert lib.aclrtCreateEventWithFlag(new(), flags) == with_flag
    assert lib.aclrtCreateEventExWithFlag(new(), flags) == ex


@every_kind
def test_an_event_completes_after_the_work_before_it(acl, kind):
    stream, event, data = acl.stream(), acl.event(kind), acl.upload()
    with paused(stream):
        fill(data, 7, stream)
        assert not is_complete(recorded(event, stream))
        assert lib.aclrtSynchronizeEventWithTimeout(event, 1) == 507047
    ok(lib.aclrtSynchronizeEvent(event))
    assert is_complete(event)
    assert holds(data, 7)


@every_kind
def test_a_wait_orders_two_streams(acl, kind):
    producer, consumer, source, target = acl.stream(), acl.stream(), acl.upload(), acl.upload()
    with paused(producer):
        fill(source, 7, producer)
        ok(lib.aclrtStreamWaitEvent(consumer, recorded(acl.event(kind), producer)))
        ok(lib.aclrtMemcpyAsync(target, 128, source, 128, D2D, consumer))
        assert lib.aclrtSynchronizeStreamWithTimeout(consumer, 1) == 507046
    ok(lib.aclrtSynchronizeStream(consumer))
    assert holds(target, 7)


@pytest.mark.parametrize("kind", ["flag", "ex"])
def test_a_wait_needs_the_sync_flag(acl, kind):
    assert lib.aclrtStreamWaitEvent(NULL, recorded(acl.event(kind, TIME_LINE))) == 207000


@pytest.mark.parametrize(
    ("kind", "status", "blocks"), [("plain", 107000, False), ("flag", 0, True), ("ex", 0, False)]
)
def test_a_wait_before_any_record_depends_on_the_kind(acl, kind, status, blocks):
    stream, event = acl.stream(), acl.event(kind)
    assert lib.aclrtStreamWaitEvent(stream, event) == status
    assert is_busy(stream) == blocks
    recorded(event)
    ok(lib.aclrtSynchronizeStream(stream))


@every_kind
def test_only_an_ex_event_is_complete_before_any_record(acl, kind):
    assert is_complete(acl.event(kind)) == (kind == "ex")


@every_kind
def test_the_host_does_not_wait_before_any_record(acl, kind):
    ok(lib.aclrtSynchronizeEventWithTimeout(acl.event(kind), 1))


@pytest.mark.parametrize(
    ("kind", "flags", "status"),
    [("flag", SYNC, 0), ("flag", TIME_LINE, 207000), ("ex", SYNC, 207000)],
)
def test_reset_is_for_flag_events_with_sync(acl, kind, flags, status):
    assert lib.aclrtResetEvent(recorded(acl.event(kind, flags)), NULL) == status


@pytest.mark.parametrize("resets", [True, False])
def test_a_flag_event_keeps_its_old_signal_until_a_reset(acl, resets):
    producer, consumer, event = acl.stream(), acl.stream(), acl.event("flag")
    ok(lib.aclrtStreamWaitEvent(consumer, recorded(event, producer)))
    if resets:
        ok(lib.aclrtResetEvent(event, consumer))
    ok(lib.aclrtSynchronizeDevice())
    with paused(producer):
        ok(lib.aclrtStreamWaitEvent(consumer, recorded(event, producer)))
        assert is_busy(consumer) == resets


def test_a_reset_can_strand_another_waiter(acl):
    first, second, event = acl.stream(), acl.stream(), acl.event("flag")
    with paused(second):
        for stream in (first, second):
            ok(lib.aclrtStreamWaitEvent(stream, event))
        ok(lib.aclrtResetEvent(event, first))
        recorded(event)
        ok(lib.aclrtSynchronizeStream(first))
    assert lib.aclrtSynchronizeStreamWithTimeout(second, 1) == 507046


@pytest.mark.parametrize("kind", ["plain", "ex"])
def test_a_wait_binds_to_the_latest_record_at_the_call(acl, kind):
    early, late, consumer, event = acl.stream(), acl.stream(), acl.stream(), acl.event(kind)
    with paused(early):
        ok(lib.aclrtStreamWaitEvent(consumer, recorded(event, early)))
        ok(lib.aclrtSynchronizeEvent(recorded(event, late)))
        assert is_busy(consumer)
    ok(lib.aclrtSynchronizeStream(consumer))


def test_the_older_query_gives_zero_for_complete(acl):
    stream, event = acl.stream(), acl.event("plain")
    with paused(stream):
        assert fetch("aclrtEventStatus", lib.aclrtQueryEvent, recorded(event, stream)) == 1
    ok(lib.aclrtSynchronizeEvent(event))
    assert fetch("aclrtEventStatus", lib.aclrtQueryEvent, event) == 0


def test_the_older_queries_refuse_an_ex_event(acl):
    event = recorded(acl.event("ex"))
    assert lib.aclrtQueryEvent(event, new("aclrtEventStatus")) == 207000
    assert lib.aclrtQueryEventWaitStatus(event, new("aclrtEventWaitStatus")) == 207000


@pytest.mark.parametrize("kind", ["plain", "flag"])
def test_wait_status_covers_a_wait_that_its_stream_has_not_reached(acl, kind):
    stream, event = acl.stream(), recorded(acl.event(kind))
    with paused(stream):
        ok(lib.aclrtStreamWaitEvent(stream, event))
        assert fetch("aclrtEventWaitStatus", lib.aclrtQueryEventWaitStatus, event) == 1
    ok(lib.aclrtSynchronizeStream(stream))
    assert fetch("aclrtEventWaitStatus", lib.aclrtQueryEventWaitStatus, event) == 0


@every_kind
def test_elapsed_time_is_negative_when_reversed(acl, kind):
    start = recorded(acl.event(kind))
    fill(acl.upload(), 7, NULL)
    end = recorded(acl.event(kind))
    ok(lib.aclrtSynchronizeEvent(end))
    assert elapsed(end, start) == -elapsed(start, end) < 0


def test_elapsed_time_needs_both_records(acl):
    done, unused = recorded(acl.event()), acl.event()
    assert lib.aclrtEventElapsedTime(new("float"), done, unused) == 507000
    assert lib.aclrtEventElapsedTime(new("float"), unused, done) == 507000


@pytest.mark.parametrize("soc", [A2, A950])
def test_elapsed_time_does_not_wait(acl):
    stream = acl.stream()
    start = recorded(acl.event(), stream)
    with paused(stream):
        end = recorded(acl.event(), stream)
        assert lib.aclrtEventElapsedTime(new("float"), start, end) == 107006


def test_elapsed_time_is_meaningless_without_a_time_line(acl):
    start, end = recorded(acl.event(flags=SYNC)), recorded(acl.event())
    ok(lib.aclrtSynchronizeEvent(end))
    assert math.isnan(elapsed(start, end))


@every_kind
def test_a_pending_event_can_be_destroyed_and_still_releases_its_waiter(acl, kind):
    producer, consumer, event = acl.stream(), acl.stream(), acl.event(kind)
    with paused(producer):
        ok(lib.aclrtStreamWaitEvent(consumer, recorded(event, producer)))
        ok(lib.aclrtDestroyEvent(event))
        assert is_busy(consumer)
    ok(lib.aclrtSynchronizeStream(consumer))


@pytest.mark.parametrize(("soc", "limit"), [(P310, 1023), (A2, 65536)])
def test_flag_events_with_sync_use_up_the_hardware_ids(acl, limit):
    acl.context(1)
    creator = lib.aclrtCreateEventWithFlag
    events = [create(creator, SYNC) for _ in range(limit)]
    assert creator(new(), SYNC) == 207007
    late_taker = acl.event("ex")
    assert lib.aclrtRecordEvent(late_taker, NULL) == 207007
    ok(lib.aclrtDestroyEvent(events[0]))
    ok(lib.aclrtRecordEvent(late_taker, NULL))
