"""Graph capture and replay through the C ABI."""

import contextlib
from pathlib import Path

import numpy as np
import pytest
from acl_calls import (
    D2D,
    D2H,
    DATA,
    GATHERED,
    H2D,
    INDEX,
    NULL,
    SYNC,
    TIME_LINE,
    Gather,
    create,
    current_context,
    error_text,
    fetch,
    fill,
    holds,
    host,
    in_background,
    is_busy,
    new,
    ok,
    paused,
)
from support import run_python

import pyacl_gather as pg
from pyacl_gather.raw import ffi, lib

pytestmark = pytest.mark.emulator

GLOBAL, THREAD_LOCAL, RELAXED = MODES = range(3)
EXTERNAL = 0x20
SIZE = DATA.size


def end(stream):
    return lib.aclmdlRICaptureEnd(stream, new())


@contextlib.contextmanager
def captured(stream, mode=GLOBAL):
    """Yields the graph, which lasts until the device is reset."""
    ok(lib.aclmdlRICaptureBegin(stream, mode))
    graph = new()
    ok(lib.aclmdlRICaptureGetInfo(stream, NULL, graph))
    yield graph[0]
    assert fetch("void*", lib.aclmdlRICaptureEnd, stream) == graph[0]


@contextlib.contextmanager
def spoiled(stream, mode=GLOBAL):
    ok(lib.aclmdlRICaptureBegin(stream, mode))
    yield
    assert status_of(stream) == 2
    assert end(stream) == 507903
    ok(lib.aclrtSynchronizeStream(stream))


def status_of(stream):
    status = new("aclmdlRICaptureStatus")
    ok(lib.aclmdlRICaptureGetInfo(stream, status, NULL))
    return status[0]


def run(graph, stream):
    ok(lib.aclmdlRIExecuteAsync(graph, stream))
    return lib.aclrtSynchronizeStream(stream)


def copy(dst, src, stream, kind=D2D):
    return lib.aclrtMemcpyAsync(dst, SIZE, src, SIZE, kind, stream)


def order(acl, first, then):
    event = acl.event()
    ok(lib.aclrtRecordEvent(event, first))
    ok(lib.aclrtStreamWaitEvent(then, event))


def overwrite(pointer, array):
    ok(lib.aclrtMemcpy(pointer, array.nbytes, host(array), array.nbytes, H2D))


def test_captured_tasks_run_only_at_a_launch_and_see_current_data(acl):
    stream, device, source, result = acl.stream(), acl.upload(), acl.pinned(), acl.pinned()
    with captured(stream) as graph:
        assert status_of(stream) == 1
        ok(copy(device, source, stream, H2D))
        ok(lib.aclrtMemsetAsync(device, 1, 200, 1, stream))
        ok(copy(result, device, stream, D2H))
    ok(lib.aclrtSynchronizeStream(stream))
    assert status_of(stream) == 0
    assert holds(device, DATA)

    for value, launcher in enumerate([stream, NULL, acl.stream()]):
        ffi.memmove(source, DATA + value, SIZE)
        ok(run(graph, launcher))
        assert list(ffi.buffer(result, SIZE)[:]) == [200, *(DATA + value)[1:]]

    assert pg.emulator.live_objects()["graphs"] == 1
    ok(lib.aclmdlRIDestroy(graph))
    assert pg.emulator.live_objects()["graphs"] == 0
    assert lib.aclmdlRIDestroy(graph) == lib.aclmdlRIExecuteAsync(graph, stream) == 107017


def test_a_fault_belongs_to_one_launch(acl):
    stream, other, gather = acl.stream(), acl.stream(), Gather(acl)
    with captured(stream) as graph:
        ok(gather.launch(gather.plan(), stream))

    overwrite(gather.index_data, INDEX + 5)
    assert run(graph, other) == 507035
    overwrite(gather.index_data, INDEX)
    ok(run(graph, stream))
    assert gather.result().tolist() == GATHERED


def test_freed_memory_faults_every_launch(acl):
    stream, memory = acl.stream(), create(lib.aclrtMalloc, SIZE, 0)
    with captured(stream) as graph:
        fill(memory, 1, stream)
    ok(lib.aclrtFree(memory))

    assert [run(graph, stream), run(graph, stream)] == [507013] * 2
    assert "was freed" in error_text()


def test_forks_and_joins_hold_in_every_launch(acl):
    origin, middle, last = acl.stream(), acl.stream(), acl.stream()
    a, b, c, d = (acl.upload() for _ in range(4))
    with captured(origin) as graph:
        ok(copy(b, a, origin))
        order(acl, origin, middle)
        order(acl, middle, last)
        assert status_of(last) == 1
        ok(copy(c, b, last))
        order(acl, last, middle)
        order(acl, middle, origin)
        ok(copy(d, c, origin))
    ok(lib.aclrtDestroyStream(last))

    for value in range(1, 20):
        fill(a, value, origin)
        ok(run(graph, origin))
        assert holds(d, value)


@pytest.mark.parametrize("last_task", ["fill", "unawaited record", "wait"])
def test_a_joined_stream_must_lead_back(acl, last_task):
    origin, side, memory = acl.stream(), acl.stream(), acl.upload()
    ok(lib.aclmdlRICaptureBegin(origin, GLOBAL))
    order(acl, origin, side)
    order(acl, side, origin)
    if last_task == "fill":
        fill(memory, 1, side)
    elif last_task == "wait":
        order(acl, origin, side)
    else:
        ok(lib.aclrtRecordEvent(acl.event(), side))

    assert end(side) == 107036
    assert end(origin) == 107025
    assert status_of(origin) == status_of(side) == pg.emulator.live_objects()["graphs"] == 0


def test_launches_on_two_streams_take_turns_and_can_be_aborted(acl):
    first, second, third, opener = (acl.stream() for _ in range(4))
    gate, memory = acl.event("flag", EXTERNAL), acl.upload()
    with captured(first) as graph:
        ok(lib.aclrtStreamWaitEvent(first, gate))
        ok(lib.aclrtResetEvent(gate, first))
        fill(memory, 9, first)
    for stream in (first, second, third):
        ok(lib.aclmdlRIExecuteAsync(graph, stream))
    assert lib.aclmdlRIDestroy(graph) == 107037

    for stream in (second, first):
        ok(lib.aclrtStreamAbort(stream))
        assert lib.aclrtSynchronizeStream(stream) == 107023
    assert is_busy(third)
    assert holds(memory, DATA)
    ok(lib.aclrtRecordEvent(gate, opener))
    ok(lib.aclrtSynchronizeStream(third))
    assert holds(memory, 9)
    ok(lib.aclmdlRIDestroy(graph))


def test_a_launch_waits_its_turn_in_the_stream(acl):
    stream, a, b = acl.stream(), acl.upload(), acl.upload()
    with captured(stream) as graph:
        ok(copy(b, a, stream))
    with paused(stream):
        fill(a, 3, stream)
        ok(lib.aclmdlRIExecuteAsync(graph, stream))
        fill(a, 4, stream)
    ok(lib.aclrtSynchronizeStream(stream))
    assert holds(b, 3)


def test_a_fault_in_a_graph_stops_a_context_that_stops_on_failure(acl):
    acl.context()
    stream = acl.stream()
    ok(lib.aclrtSetStreamFailureMode(stream, 1))
    with captured(stream, RELAXED) as graph:
        acl.queue_fault(stream)
    assert run(graph, stream) == 507035
    assert lib.aclmdlRIExecuteAsync(graph, stream) == 507035


@pytest.mark.release_9
def test_host_functions_run_at_each_launch(acl):
    stream, calls = acl.stream(), []
    callback = ffi.callback("void(void*)", calls.append)
    with captured(stream) as graph:
        ok(lib.aclrtLaunchHostFunc(stream, callback, NULL))
    for count in (1, 2, 3):
        ok(run(graph, stream))
        assert len(calls) == count


@pytest.mark.release_9
def test_where_a_capture_can_begin_and_end(acl):
    stream = acl.stream()
    default = create(lib.aclrtCtxGetCurrentDefaultStream)
    assert lib.aclmdlRICaptureBegin(NULL, GLOBAL) == 100000
    assert lib.aclmdlRICaptureBegin(default, GLOBAL) == 207000
    assert lib.aclmdlRICaptureBegin(stream, 3) == 107000
    assert end(stream) == 107029
    with captured(stream) as graph:
        assert lib.aclmdlRICaptureBegin(stream, GLOBAL) == 107027
        assert lib.aclmdlRIExecuteAsync(graph, NULL) == lib.aclmdlRIDestroy(graph) == 107026
        with in_background(end, stream) as elsewhere:
            assert elsewhere.result() == 107038
    ok(lib.aclmdlRICaptureBegin(stream, RELAXED))
    assert lib.aclmdlRIExecuteAsync(graph, stream) == 107027
    with in_background(end, stream) as elsewhere:
        ok(elsewhere.result())
    acl.context()
    assert lib.aclmdlRICaptureBegin(stream, GLOBAL) == 107003
    assert lib.aclmdlRIExecuteAsync(graph, NULL) == 107004


@pytest.mark.parametrize(
    ("soc", "status"), [("Ascend310B1", 207000), ("Ascend910A", 207000), ("Ascend310P3", 0)]
)
def test_chips_that_capture(acl, status):
    stream = acl.stream()
    assert lib.aclmdlRICaptureBegin(stream, GLOBAL) == status
    assert end(stream) == (107029 if status else 0)


@pytest.mark.parametrize("mode", MODES)
def test_a_capturing_stream_cannot_be_waited_for(acl, mode):
    stream = acl.stream()
    with spoiled(stream, mode):
        assert lib.aclrtSynchronizeStream(stream) == 107027
        assert lib.aclrtSynchronizeStreamWithTimeout(stream, 1) == 107027
        assert lib.aclrtStreamQuery(stream, new("aclrtStreamStatus")) == 107027
        assert lib.aclrtDestroyStream(stream) == lib.aclrtDestroyStreamForce(stream) == 107027
        assert lib.aclrtSynchronizeDevice() == 107027
        ok(lib.aclrtSynchronizeStream(NULL))


def test_a_captured_event_cannot_be_asked_until_it_is_recorded_again(acl):
    stream, event = acl.stream(), acl.event()
    with spoiled(stream):
        ok(lib.aclrtRecordEvent(event, stream))
        assert lib.aclrtSynchronizeEvent(event) == 107028
        assert lib.aclrtQueryEventStatus(event, new("aclrtEventRecordedStatus")) == 107028
        assert lib.aclrtEventElapsedTime(new("float"), event, event) == 107028
    assert lib.aclrtStreamWaitEvent(stream, event) == 107028
    ok(lib.aclrtRecordEvent(event, stream))
    ok(lib.aclrtSynchronizeEvent(event))


def test_which_events_a_capture_takes(acl):
    stream, rival = acl.stream(), acl.stream()
    earlier, inside, timer = acl.event(), acl.event(), acl.event("ex", TIME_LINE)
    ok(lib.aclrtRecordEvent(earlier, stream))
    with captured(stream), captured(rival):
        assert lib.aclrtRecordEvent(acl.event("plain"), stream) == 207000
        assert lib.aclrtRecordEvent(acl.event("flag", SYNC), stream) == 207000
        ok(lib.aclrtRecordEvent(timer, stream))
        ok(lib.aclrtSynchronizeEvent(timer))
        assert lib.aclrtStreamWaitEvent(stream, earlier) == 107024
        ok(lib.aclrtRecordEvent(inside, stream))
        assert lib.aclrtStreamWaitEvent(NULL, inside) == 107031
        assert lib.aclrtStreamWaitEvent(rival, inside) == 107032


def test_an_external_event_signals_out_of_a_graph(acl):
    stream, waiter, event = acl.stream(), acl.stream(), acl.event("flag", EXTERNAL)
    with captured(stream) as graph:
        ok(lib.aclrtRecordEvent(event, stream))
    ok(lib.aclrtStreamWaitEvent(waiter, event))
    assert is_busy(waiter)
    ok(run(graph, stream))
    assert not is_busy(waiter)


@pytest.mark.parametrize("thread_mode", MODES)
@pytest.mark.parametrize("mode", MODES)
def test_modes_ban_synchronous_copies(acl, mode, thread_mode):
    stream, other, memory, array = acl.stream(), acl.stream(), acl.upload(), np.copy(DATA)

    def statuses():
        swapped = ffi.new("aclmdlRICaptureMode*", thread_mode)
        ok(lib.aclmdlRICaptureThreadExchangeMode(swapped))
        found = [
            lib.aclrtMemcpy(memory, SIZE, host(array), SIZE, H2D),
            lib.aclrtMemset(memory, SIZE, 0, SIZE),
            lib.aclrtMemcpy2d(memory, 8, host(array), 8, 4, 2, H2D),
            copy(memory, host(array), other, H2D),
        ]
        ok(lib.aclrtFree(create(lib.aclrtMalloc, 8, 0)))
        ok(lib.aclmdlRICaptureThreadExchangeMode(swapped))
        assert swapped[0] == thread_mode
        return found

    banned, allowed = [107030, 107030, 107030, 107041], [0] * 4
    is_banned_here = RELAXED not in (mode, thread_mode)
    ok(lib.aclmdlRICaptureBegin(stream, mode))
    assert statuses() == (banned if is_banned_here else allowed)
    with in_background(statuses) as elsewhere:
        assert elsewhere.result() == (banned if mode == thread_mode == GLOBAL else allowed)
    assert end(stream) == (507903 if is_banned_here else 0)


def test_a_pageable_copy_cannot_be_captured(acl):
    stream, memory = acl.stream(), acl.upload()
    with spoiled(stream, RELAXED):
        assert copy(memory, host(DATA), stream, H2D) == 107000


def test_a_context_takes_its_graphs_and_captures_with_it(acl):
    ours, context = current_context(), acl.context()
    with captured(acl.stream()):
        pass
    ok(lib.aclmdlRICaptureBegin(acl.stream(), GLOBAL))
    ok(lib.aclrtDestroyContext(context))
    ok(lib.aclrtSetCurrentContext(ours))
    assert pg.emulator.live_objects()["graphs"] == 0
    assert holds(acl.upload(), DATA)


def test_a_task_group_can_be_replaced(acl):
    stream, a, b = acl.stream(), acl.upload(), acl.upload()
    assert lib.aclmdlRICaptureTaskGrpBegin(stream) == 107029
    with captured(stream) as graph:
        ok(lib.aclmdlRICaptureTaskGrpBegin(stream))
        fill(a, 1, stream)
        assert lib.aclrtRecordEvent(acl.event(), stream) == 107034
        group = fetch("void*", lib.aclmdlRICaptureTaskGrpEnd, stream)
        ok(copy(b, a, stream))
    ok(lib.aclmdlRICaptureTaskUpdateBegin(stream, group))
    assert lib.aclmdlRICaptureTaskUpdateEnd(stream) == 107040
    ok(lib.aclmdlRICaptureTaskUpdateBegin(stream, group))
    fill(a, 2, stream)
    ok(lib.aclmdlRICaptureTaskUpdateEnd(stream))
    ok(lib.aclrtSynchronizeStream(stream))
    assert holds(a, DATA)

    ok(run(graph, stream))
    assert holds(b, 2)


def test_8_1_captures_too():
    code = """
        from test_acl_graphs import *
        from acl_calls import Objects
        with pg.init(), Objects() as acl:
            test_forks_and_joins_hold_in_every_launch(acl)
            test_a_pageable_copy_cannot_be_captured(acl)
    """
    run_python(code, PYACL_GATHER_RELEASE="8.1", PYTHONPATH=Path(__file__).parent)
