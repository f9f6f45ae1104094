"""Order, limits and the end of streams."""

from contextlib import ExitStack

import pytest
from acl_calls import (
    A2,
    A950,
    D2D,
    DATA,
    NULL,
    P310,
    create,
    fetch,
    fill,
    holds,
    in_background,
    is_busy,
    new,
    ok,
    paused,
    read,
)

from pyacl_gather.raw import lib

pytestmark = pytest.mark.emulator


def test_a_stream_runs_its_tasks_in_order(acl):
    stream, first, second = acl.stream(), acl.upload(), acl.upload()
    with paused(stream):
        fill(first, 7, stream)
        ok(lib.aclrtMemcpyAsync(second, 128, first, 128, D2D, stream))
        fill(first, 9, stream)
        assert holds(first, DATA)
    ok(lib.aclrtSynchronizeStream(stream))
    assert holds(first, 9)
    assert holds(second, 7)


@pytest.mark.parametrize("default_is_held", [True, False])
def test_the_default_stream_synchronises_with_no_other(acl, default_is_held):
    held, free = (NULL, acl.stream()) if default_is_held else (acl.stream(), NULL)
    data = acl.upload()
    with paused(held):
        fill(data, 7, held)
        fill(data, 9, free)
        ok(lib.aclrtSynchronizeStream(free))
        assert holds(data, 9)
    ok(lib.aclrtSynchronizeDevice())
    assert holds(data, 7)


@pytest.mark.release_9
def test_null_names_the_default_stream(acl):
    default = fetch("void*", lib.aclrtCtxGetCurrentDefaultStream)
    with paused(NULL):
        fill(acl.upload(), 7, NULL)
        assert is_busy(default)
    ok(lib.aclrtSynchronizeStream(default))


def test_work_runs_although_nobody_waits(acl):
    stream, data = acl.stream(), acl.upload()
    fill(data, 7, stream)
    while not holds(data, 7):
        pass


def test_threads_relay_data_through_streams_and_events_side_by_side(acl):
    size = 1 << 20  # Several chunks, so that threads share each task.

    def relay(value, first, second, event, source, target):
        for step in range(value, value + 20):
            ok(lib.aclrtMemsetAsync(source, size, step, size, first))
            ok(lib.aclrtRecordEvent(event, first))
            ok(lib.aclrtStreamWaitEvent(second, event))
            ok(lib.aclrtMemcpyAsync(target, size, source, size, D2D, second))
            ok(lib.aclrtSynchronizeStream(second))
            assert (read(target, size) == step).all()

    def lane():
        return acl.stream(), acl.stream(), acl.event(), acl.malloc(size), acl.malloc(size)

    with ExitStack() as threads:
        relays = [threads.enter_context(in_background(relay, n, *lane())) for n in (1, 30, 60, 90)]
    for finished in relays:
        finished.result()


def test_query_gives_one_while_busy_and_zero_when_complete(acl):
    stream = acl.stream()
    with paused(stream):
        fill(acl.upload(), 7, stream)
        assert fetch("aclrtStreamStatus", lib.aclrtStreamQuery, stream) == 1
    ok(lib.aclrtSynchronizeStream(stream))
    assert fetch("aclrtStreamStatus", lib.aclrtStreamQuery, stream) == 0


def test_work_goes_on_after_a_timeout(acl):
    stream, data = acl.stream(), acl.upload()
    with paused(stream):
        fill(data, 7, stream)
        assert lib.aclrtSynchronizeStreamWithTimeout(stream, 1) == 507046
    ok(lib.aclrtSynchronizeStreamWithTimeout(stream, -1))
    assert holds(data, 7)


@pytest.mark.parametrize("timeout", [0, -2])
def test_a_timeout_is_positive_or_minus_one(acl, timeout):
    assert lib.aclrtSynchronizeStreamWithTimeout(NULL, timeout) == 107000
    assert lib.aclrtSynchronizeDeviceWithTimeout(timeout) == 107000
    assert lib.aclrtSynchronizeEventWithTimeout(acl.event(), timeout) == 107000


@pytest.mark.parametrize(
    ("soc", "limit"), [(A2, 1984), (A950, 1984), (P310, 1024), ("Ascend310B1", 512)]
)
def test_the_stream_limit_counts_the_default_stream(acl, limit):
    acl.context(1)
    streams = [create(lib.aclrtCreateStream) for _ in range(limit - 1)]
    assert lib.aclrtCreateStream(new()) == 207008
    assert lib.aclrtCreateContext(new(), 1) == 207008
    ok(lib.aclrtDestroyStream(streams[0]))
    ok(lib.aclrtCreateStream(new()))


@pytest.mark.release_9
@pytest.mark.parametrize(("soc", "depth"), [(A2, 2013), (A950, 2014), (P310, 2042)])
def test_submission_blocks_when_the_queue_is_full(acl, depth):
    stream, data, statuses = acl.stream(), acl.upload(), []

    def submit_one_too_many():
        statuses.extend(lib.aclrtMemsetAsync(data, 8, 7, 8, stream) for _ in range(depth))

    # A callback may not wait, so there the call that would block fails instead.
    with paused(stream):
        fill(data, 9, stream)
        acl.in_callback(submit_one_too_many)
    assert statuses == [0] * (depth - 1) + [207000]


@pytest.mark.parametrize("soc", [A2])
def test_a_blocked_submission_goes_through_when_there_is_room(acl):
    stream, data = acl.stream(), acl.upload()
    release = acl.block(stream)
    for _ in range(2012):
        fill(data, 7, stream)
    with in_background(fill, data, 9, stream) as submission:
        lib.aclrtSynchronizeStreamWithTimeout(stream, 5)  # Gives the other thread its turn.
        was_blocked = not submission.done()
        release()
    ok(lib.aclrtSynchronizeStream(stream))
    assert was_blocked
    assert holds(data, 9)


@pytest.mark.release_9
@pytest.mark.parametrize(("given", "kept"), [(0, 0), (7, 7), (8, 7)])
def test_priority_is_clamped(acl, given, kept):
    assert fetch("uint32_t", lib.aclrtStreamGetPriority, acl.stream(priority=given)) == kept


@pytest.mark.release_9
def test_unknown_flags_are_dropped(acl):
    assert fetch("uint32_t", lib.aclrtStreamGetFlags, acl.stream(flags=0x4000 | 3)) == 3


@pytest.mark.parametrize("flag", ["PERSISTENT", "CPU_SCHEDULE", "DEVICE_USE_ONLY"])
def test_some_streams_are_never_waited_for(acl, flag):
    stream = acl.stream(flags=getattr(lib, f"ACL_STREAM_{flag}"))
    acl.block(stream)
    ok(lib.aclrtSynchronizeStreamWithTimeout(stream, 1))


def test_destroy_waits_for_queued_work(acl):
    stream, data = acl.stream(), acl.upload()
    release = acl.block(stream)
    fill(data, 7, stream)
    with in_background(lib.aclrtDestroyStream, stream) as destruction:
        lib.aclrtSynchronizeStreamWithTimeout(stream, 5)  # Gives the other thread its turn.
        release()
    ok(destruction.result())
    assert holds(data, 7)


def test_forced_destruction_lets_work_run_that_nothing_holds_up(acl):
    stream, other, data, event = acl.stream(), acl.stream(), acl.upload(), acl.event("ex")
    large = acl.malloc(2**24)
    ok(lib.aclrtMemsetAsync(large, 2**24, 1, 2**24, other))
    ok(lib.aclrtRecordEvent(event, other))
    ok(lib.aclrtStreamWaitEvent(stream, event))
    fill(data, 7, stream)
    ok(lib.aclrtDestroyStreamForce(stream))
    assert holds(data, 7)


def test_forced_destruction_drops_work_that_is_held_up(acl):
    stream, data = acl.stream(), acl.upload()
    release = acl.block(stream)
    fill(data, 7, stream)
    ok(lib.aclrtDestroyStreamForce(stream))
    release()
    ok(lib.aclrtSynchronizeDevice())
    assert holds(data, DATA)


@pytest.mark.release_9
def test_the_default_stream_cannot_be_destroyed(acl):
    assert lib.aclrtDestroyStream(NULL) == 100000
    assert lib.aclrtDestroyStream(fetch("void*", lib.aclrtCtxGetCurrentDefaultStream)) == 107000


def test_abort_drops_queued_work_and_fails_the_synchronisation(acl):
    stream, data = acl.stream(), acl.upload()
    acl.block(stream)
    fill(data, 7, stream)
    ok(lib.aclrtStreamAbort(stream))
    assert lib.aclrtSynchronizeStream(stream) == 107023
    assert holds(data, DATA)


def test_an_event_behind_aborted_work_does_not_report_success(acl):
    stream, event = acl.stream(), acl.event()
    acl.block(stream)
    ok(lib.aclrtRecordEvent(event, stream))
    ok(lib.aclrtStreamAbort(stream))
    assert lib.aclrtSynchronizeEvent(event) == 107023
