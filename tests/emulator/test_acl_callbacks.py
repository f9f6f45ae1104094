"""Host functions, and callbacks on a subscribed thread."""

import threading

import pytest
from acl_calls import (
    DATA,
    NULL,
    address,
    current_context,
    error_text,
    fill,
    holds,
    is_busy,
    ok,
    on_new_thread,
    paused,
)

from pyacl_gather.raw import ffi, lib

pytestmark = pytest.mark.emulator

NO_BLOCK, BLOCK = 0, 1


class Recorder:
    """A callback that notes its argument and its thread."""

    def __init__(self):
        self.arguments, self.threads = [], []
        self.function = ffi.callback("void(void*)", self._note)

    def _note(self, argument):
        self.arguments.append(address(argument))
        self.threads.append(threading.get_ident())


@pytest.fixture
def recorder():
    return Recorder()


@pytest.fixture
def subscribed(acl):
    """A stream whose callbacks this thread processes."""
    stream = acl.stream()
    ok(lib.aclrtSubscribeReport(threading.get_ident(), stream))
    return stream


@pytest.mark.release_9
def test_host_functions_run_in_stream_order(acl, recorder):
    stream = acl.stream()
    with paused(stream):
        for number in (1, 2, 3):
            ok(lib.aclrtLaunchHostFunc(stream, recorder.function, ffi.cast("void*", number)))
        assert recorder.arguments == []
    ok(lib.aclrtSynchronizeStream(stream))
    assert recorder.arguments == [1, 2, 3]


@pytest.mark.release_9
def test_each_context_has_one_thread_for_host_functions(acl, recorder):
    for _ in range(2):
        acl.context()
        for stream in (acl.stream(), acl.stream()):
            ok(lib.aclrtLaunchHostFunc(stream, recorder.function, NULL))
        ok(lib.aclrtSynchronizeDevice())
    first, same, second, _ = recorder.threads
    assert first == same
    assert len({first, second, threading.get_ident()}) == 3


@pytest.mark.release_9
def test_a_host_function_holds_up_its_stream(acl):
    stream, data = acl.stream(), acl.upload()
    entered, leave = threading.Event(), threading.Event()

    @ffi.callback("void(void*)")
    def function(_):
        entered.set()
        leave.wait()

    ok(lib.aclrtLaunchHostFunc(stream, function, NULL))
    fill(data, 7, stream)
    entered.wait()
    inside = lib.aclrtSynchronizeStreamWithTimeout(stream, 1), holds(data, DATA)
    leave.set()
    ok(lib.aclrtSynchronizeStream(stream))
    assert inside == (507046, True)
    assert holds(data, 7)


@pytest.mark.release_9
def test_a_callback_that_would_wait_gets_an_error(acl):
    status, text = acl.in_callback(lambda: (lib.aclrtSynchronizeDevice(), error_text()))
    assert status == 207000
    assert "deadlock" in text


@pytest.mark.release_9
def test_a_reset_that_a_callback_is_refused_changes_nothing(acl):
    acl.callback(lib.aclrtSetCurrentContext, current_context())
    acl.callback(lib.aclrtResetDeviceForce, 1)
    ok(lib.aclrtSetDevice(1))
    assert acl.in_callback(lambda: lib.aclrtResetDevice(1)) == 207000
    ok(lib.aclrtResetDevice(1))


@pytest.mark.parametrize("block_type", [NO_BLOCK, BLOCK])
def test_a_callback_runs_in_process_report(subscribed, recorder, block_type):
    ok(lib.aclrtLaunchCallback(recorder.function, ffi.cast("void*", 5), block_type, subscribed))
    assert (is_busy(subscribed), recorder.arguments) == (block_type == BLOCK, [])
    ok(lib.aclrtProcessReport(-1))
    assert (recorder.arguments, recorder.threads) == ([5], [threading.get_ident()])
    ok(lib.aclrtSynchronizeStream(subscribed))


def test_a_callback_is_not_due_before_its_stream_reaches_it(acl, subscribed, recorder):
    release = acl.block(subscribed)
    ok(lib.aclrtLaunchCallback(recorder.function, NULL, BLOCK, subscribed))
    assert lib.aclrtProcessReport(1) == 507012
    release()
    ok(lib.aclrtProcessReport(-1))


def test_a_callback_needs_a_subscribed_thread(acl, subscribed, recorder):
    ok(lib.aclrtUnSubscribeReport(threading.get_ident(), subscribed))
    for stream in (acl.stream(), subscribed):
        assert lib.aclrtLaunchCallback(recorder.function, NULL, BLOCK, stream) == 107015


def test_only_the_subscribed_thread_processes_and_unsubscribes(subscribed):
    assert on_new_thread(lib.aclrtProcessReport, 1) == 107012
    assert lib.aclrtUnSubscribeReport(threading.get_ident() + 1, subscribed) == 107012


def test_destroying_a_stream_ends_its_subscription(subscribed):
    ok(lib.aclrtDestroyStream(subscribed))
    assert lib.aclrtProcessReport(1) == 107012


def test_process_report_refuses_a_timeout_of_zero(subscribed):
    assert lib.aclrtProcessReport(0) == 100000


@pytest.mark.release_9
def test_a_stream_takes_one_kind_of_callback(acl, subscribed, recorder):
    assert lib.aclrtLaunchHostFunc(subscribed, recorder.function, NULL) == 107011
    other = acl.stream()
    ok(lib.aclrtLaunchHostFunc(other, recorder.function, NULL))
    ok(lib.aclrtSynchronizeStream(other))
    assert lib.aclrtLaunchCallback(recorder.function, NULL, BLOCK, other) == 107011
    assert lib.aclrtSubscribeReport(threading.get_ident(), other) == 107011
