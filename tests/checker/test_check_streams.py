"""Races between tasks, lifetimes, unwritten results and leaks."""

import contextlib
import ctypes
import gc
import sys
import threading

import numpy as np
import pytest
from check_support import finds
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather.raw import ffi, lib

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.emulator]
VALUES = np.arange(1, 65, dtype=np.float32)
ORDER = np.arange(64)[::-1].copy()


@pytest.fixture
def streams(runtime):
    with pg.Stream(ordered=False) as first, pg.Stream(ordered=False) as second, pg.Device(0):
        yield first, second


def pointer(address):
    return ffi.cast("void*", address)


def malloc(size):
    result = ffi.new("void**")
    assert lib.aclrtMalloc(result, size, lib.ACL_MEM_MALLOC_HUGE_FIRST) == 0
    return result[0]


def produce(stream):
    return pg.gather(pg.asarray(VALUES), 0, pg.asarray(ORDER), stream=stream)


def consume(x, stream):
    return pg.gather(x, 0, pg.asarray(ORDER), stream=stream)


def test_a_race_reads_the_same_whichever_task_runs_first(streams):
    messages = set()
    for held, other in (streams, streams[::-1]):
        with finds("stream-race") as found:
            with pg.emulator.paused(held):
                line = sys._getframe().f_lineno + 1
                x = pg.gather(pg.asarray(VALUES), 0, pg.asarray(ORDER), stream=streams[0])
                y = consume(x, streams[1])
                other.synchronize()
            y.numpy()
        messages.add(found[0].message)
    (message,) = messages
    assert f"write: aclnnGather, queued at test_check_streams.py:{line} on stream" in message
    assert "read: aclnnGather, queued at" in message
    assert "bytes [0, 256) of an array of 256 bytes" in message


def poll(subject):
    while not subject.query():
        pass


@pytest.mark.parametrize(
    "order",
    [
        lambda first, second: second.wait_stream(first),
        lambda first, second: first.synchronize(),
        lambda first, second: first.record_event().synchronize(),
        lambda first, second: poll(first),
        lambda first, second: poll(first.record_event()),
        lambda first, second: pg.Device().synchronize(),
    ],
)
def test_each_kind_of_synchronisation_orders(streams, order):
    with pg.check():
        x = produce(streams[0])
        order(*streams)
        assert_array_equal(consume(x, streams[1]).numpy(), VALUES)


def test_what_the_binding_sees_by_itself_orders_nothing(streams):
    first, second = streams
    with finds("stream-race"):
        too_early = first.record_event()
        x = produce(first)
        for _ in range(200):
            too_early.synchronize()  # It also collects the stream's faults, once that is idle.
            pg.memory_stats()
        consume(x, second)


def test_host_access_orders_even_if_the_binding_had_no_need_to_wait(streams):
    first, second = streams
    with pg.check():
        event = first.record_event()
        x = produce(first)
        for _ in range(200):
            event.synchronize()
        x.numpy()
        consume(x, second)


def test_host_access_orders_no_other_stream_that_the_binding_has_seen(streams):
    with finds("stream-race"):
        events = [stream.record_event() for stream in streams]
        x, y = (produce(stream) for stream in streams)
        for event in events * 200:
            event.synchronize()
        x.numpy()
        consume(y, streams[0])


STEPS = st.lists(
    st.tuples(
        st.sampled_from(["read", "write", "wait", "sync"]), st.integers(0, 2), st.integers(0, 2)
    ),
    max_size=12,
)


@settings(max_examples=150)
@given(STEPS)
def test_races_are_those_of_a_plain_model_of_happens_before(steps):
    with contextlib.ExitStack() as stack:
        streams = [stack.enter_context(pg.Stream(ordered=False)) for _ in range(3)]
        data, source = pg.zeros((3, 16)), pg.zeros(16)
        sinks = [pg.empty(16) for _ in streams]
        before, host, tasks, expected = [set(), set(), set()], set(), [], False
        found = False
        try:
            with pg.check():
                for number, (action, own, other) in enumerate(steps):
                    stream, part = streams[own], data[other]
                    before[own] |= host
                    if action == "sync":
                        stream.synchronize()
                        host |= before[own]
                    elif action == "wait":
                        stream.wait_stream(streams[other])
                        before[own] |= before[other]
                    else:
                        dst, src = (part, source) if action == "write" else (sinks[own], part)
                        dst.copy_from(src, stream=stream)
                        expected |= any(
                            row == other and "write" in (action, kind) and task not in before[own]
                            for task, kind, row in tasks
                        )
                        tasks.append((number, action, other))
                        before[own].add(number)
        except pg.CheckError as error:
            found = {finding.rule for finding in error.findings} == {"stream-race"}
        assert found == expected


def test_interleaved_views_do_not_race(streams):
    with pg.check():
        out, x, index = pg.empty(128), pg.asarray(VALUES), pg.asarray(ORDER)
        for start, stream in enumerate(streams):
            pg.gather(x, 0, index, out=out[start::2], stream=stream)
        assert_array_equal(out.numpy(), VALUES[::-1].repeat(2))


@pytest.mark.parametrize("is_held", [False, True])
def test_a_synchronous_copy_races_with_queued_work(streams, is_held):
    host, stream = np.empty(64, np.float32), streams[0]
    holding = pg.emulator.paused(stream) if is_held else contextlib.nullcontext()
    with finds("stream-race") as found, holding:
        x = produce(stream)
        lib.aclrtMemcpy(
            ffi.from_buffer(host), 256, pointer(x.ptr), 256, lib.ACL_MEMCPY_DEVICE_TO_HOST
        )
    assert "read: a synchronous copy at test_check_streams.py:" in found[0].message


def test_two_streams_cannot_share_a_workspace(streams):
    x, index = pg.asarray(VALUES), pg.asarray(ORDER)
    plans = [pg.aclnn.plan("aclnnGather", x, 0, index, pg.empty(64)) for _ in streams]
    workspace = pg.DeviceBuffer(plans[0].workspace_size)
    with finds("stream-race"):
        for plan, stream in zip(plans, streams, strict=True):
            plan.launch(stream, workspace=workspace)


def test_the_pool_may_reuse_memory_across_streams(streams):
    with pg.check():
        for number in range(600):
            result = produce(streams[number % 2])
        assert_array_equal(result.numpy(), VALUES[::-1])


def test_replayed_tasks_are_checked(streams):
    first, second = streams
    x, index, middle = pg.asarray(VALUES), pg.asarray(ORDER), pg.empty(64)
    with first.capture() as graph:
        pg.gather(x, 0, index, out=middle, stream=first)
    with pg.check():
        graph.launch(first)
        second.wait_stream(first)
        consume(middle, second)
    with finds("stream-race") as found:
        graph.launch(first)
        consume(middle, second)
    assert "write: aclnnGather, in a graph queued at" in found[0].message


def test_the_branches_of_a_graph_race_with_each_other(streams):
    first, second = streams
    x, index, middle = pg.asarray(VALUES), pg.asarray(ORDER), pg.empty(64)
    with finds("stream-race"):
        with first.capture() as graph:
            second.wait_stream(first)
            for stream in streams:
                pg.gather(x, 0, index, out=middle, stream=stream)
            first.wait_stream(second)
        graph.launch(first)


def test_a_free_under_queued_work_reads_the_same_whether_that_has_run(streams):
    stream, messages = streams[0], set()
    for is_held in (True, False):
        with finds("use-after-free") as found:
            memory = malloc(256)
            with pg.emulator.paused(stream) if is_held else contextlib.nullcontext():
                lib.aclrtMemsetAsync(memory, 256, 1, 256, pointer(stream.handle))
                for _ in range(0 if is_held else 200):
                    pg.zeros(4)  # Gives the fill time to run, and waits for nothing.
                lib.aclrtFree(memory)
        messages.add(found[0].message)
    (message,) = messages
    assert "freed by aclrtFree at test_check_streams.py:" in message


def test_an_array_may_be_dropped_under_work_that_the_package_knows_of(streams):
    stream = streams[0]
    with pg.check(), pg.emulator.paused(stream):
        x = pg.empty(64)
        with stream.using(x):
            lib.aclrtMemsetAsync(pointer(x.ptr), 256, 1, 256, pointer(stream.handle))
        del x
    with finds("use-after-free"), pg.emulator.paused(stream):
        x = pg.empty(64)
        lib.aclrtMemsetAsync(pointer(x.ptr), 256, 1, 256, pointer(stream.handle))
        del x


@pytest.mark.parametrize("is_declared", [False, True])
def test_what_the_binding_sees_by_itself_excuses_only_declared_work(streams, is_declared):
    stream = streams[0]
    with pg.check() if is_declared else finds("use-after-free"):
        x = pg.empty(1000)
        with stream.using(x) if is_declared else contextlib.nullcontext():
            lib.aclrtMemsetAsync(pointer(x.ptr), 256, 1, 256, pointer(stream.handle))
        for _ in range(200):
            produce(stream)  # The pool asks how far the stream is, to reuse the results.
            pg.memory_stats()
        del x


def test_calls_through_ctypes_have_their_lines(streams):
    acl, memory = ctypes.CDLL(pg.backend().library), [ctypes.c_void_p(), ctypes.c_void_p()]
    with finds("leak", "leak") as found:
        line = sys._getframe().f_lineno + 1
        acl.aclrtMalloc(ctypes.byref(memory[0]), ctypes.c_size_t(8), 0)
        acl.aclrtMalloc(ctypes.byref(memory[1]), ctypes.c_size_t(8), 0)
    assert [acl.aclrtFree(each) for each in memory] == [0, 0]
    assert [(each.file, each.line) for each in found] == [(__file__, line), (__file__, line + 1)]


@pytest.mark.parametrize("size", [41, 1 << 20])
def test_a_copy_must_stay_within_the_bytes_that_were_asked_for(streams, size):
    memory = malloc(40)
    with finds("out-of-bounds") as found:
        lib.aclrtMemset(memory, size, 0, size)
    assert f"bytes [0, {size}) of dst, an allocation of 40 bytes" in found[0].message
    with finds("use-after-free"):
        lib.aclrtFree(memory)
        assert lib.aclrtMemset(memory, 40, 0, 40) != 0
    lib.aclGetRecentErrMsg()


def test_a_bad_index_is_out_of_bounds():
    with finds("out-of-bounds") as found:
        pg.gather(pg.asarray(VALUES), 0, pg.asarray([3, 64]))
    assert found[0].kernel == "aclnnGather"
    assert "index[1] is 64" in found[0].message


def test_an_unwritten_index_is_named_as_such():
    with finds("uninitialized-read"):
        pg.gather(pg.asarray(VALUES), 0, pg.empty(4, np.int64))


def added(x):
    out = pg.empty(x.shape)
    pg.aclnn.call("aclnnAdd", x, pg.zeros(x.shape), 1.0, out)
    return out


def copied(x, step=1):
    out = pg.empty((8, 8 * step))[:, ::step]
    out.copy_from(x)
    return out


@pytest.mark.parametrize(
    "operation",
    [
        lambda x: pg.gather(x, 0, pg.asarray(np.arange(8).repeat(8).reshape(8, 8))),
        lambda x: pg.index_select(x, 0, np.arange(8)),
        lambda x: pg.embedding(x, np.arange(8)),
        lambda x: pg.take(x, np.arange(64).reshape(8, 8)),
        lambda x: pg.gather_nd(x, np.indices((8, 8)).transpose(1, 2, 0)),
        added,
        copied,
    ],
)
def test_operators_and_copies_pass_definedness_on(operation):
    with finds("uninitialized-read") as found:
        x = pg.empty((8, 8))
        x[:5].copy_from(VALUES[:40].reshape(5, 8))
        result = operation(x)
        assert_array_equal(result[:5].numpy().ravel(), VALUES[:40])
        result.numpy()
    assert "24 of 64 never written, first at 40" in found[0].message


def test_the_gaps_of_a_view_are_not_read():
    with pg.check():
        x = pg.empty((8, 16))
        x[:, ::2].copy_from(VALUES.reshape(8, 8))
        assert_array_equal(x[:, ::2].numpy().ravel(), VALUES)
        copied(pg.empty((8, 8)), step=2)


def test_memory_from_before_counts_as_written_but_not_once_it_is_reused():
    old = pg.empty(64)
    with pg.check():
        old.numpy()
    with finds("uninitialized-read"):
        del old
        pg.empty(64).numpy()


def test_only_what_the_raw_api_made_in_the_block_can_leak(streams):
    older = malloc(64)
    stream, event = ffi.new("void**"), ffi.new("void**")
    create_event = lib.aclrtCreateEvent
    with finds(*["leak"] * 4) as found:
        kept = pg.Stream(), pg.Event(), pg.zeros(4), produce(streams[0])
        lib.aclrtCreateStream(stream)
        create_event(event)
        memory = [malloc(100) for _ in range(3)]
        numbers = lib.aclCreateIntArray([1], 1)
        lib.aclrtFree(malloc(8))
    assert [finding.message.partition(" was never")[0] for finding in found] == [
        "leak: a stream",
        "leak: an event",
        "leak: a device allocation of 100 bytes",
        "leak: an aclIntArray",
    ]
    assert (found[2].count, found[2].file) == (3, __file__)
    statuses = [lib.aclrtFree(each) for each in (older, *memory)]
    statuses += [lib.aclrtDestroyStream(stream[0]), lib.aclrtDestroyEvent(event[0])]
    assert [*statuses, lib.aclDestroyIntArray(numbers)] == [0] * 7
    del kept


def test_errors_pass_through_a_block_without_findings():
    with pytest.raises(KeyError), pg.check():
        raise KeyError
    with pytest.raises(KeyboardInterrupt), pg.check():
        pg.empty(4).numpy()
        raise KeyboardInterrupt
    with pg.check():
        gc.collect()


def test_a_finding_goes_to_the_innermost_block_from_any_thread():
    with pg.check(), finds("uninitialized-read"):
        thread = threading.Thread(target=lambda: pg.empty(4).numpy())
        thread.start()
        thread.join()


def test_work_from_before_an_inner_block_reports_to_the_outer_one(streams):
    with finds("uninitialized-read"), contextlib.ExitStack() as pause:
        pause.enter_context(pg.emulator.paused(streams[0]))
        pg.empty(4).copy_to(pg.pinned_empty(4), stream=streams[0])
        with pg.check():
            pause.close()
        has_passed = True
    assert has_passed


def test_leaving_by_exit_loses_no_finding():
    with finds("uninitialized-read"):
        pg.empty(4).numpy()
        sys.exit(0)


def test_nothing_is_checked_outside_a_block():
    unwritten = pg.empty(4)
    unwritten.numpy()
    with pg.check():
        unwritten.numpy()


@pytest.mark.parametrize("is_paused", [False, True])
def test_pinned_memory_may_change_only_once_its_copy_is_awaited(streams, is_paused):
    stream, pinned, x = streams[0], pg.pinned_empty(64), pg.empty(64)
    pinned[:] = 1
    with pg.check():
        x.copy_from(pinned, stream=stream)
        stream.record_event().synchronize()
        pinned[:] = 2
        x.copy_from(pinned, stream=stream)
        pg.asarray(VALUES).copy_to(pinned, stream=stream)  # The stream orders this change.
        stream.synchronize()
    with finds("stream-race") as found:
        with pg.emulator.paused(stream) if is_paused else contextlib.nullcontext():
            x.copy_from(pinned, stream=stream)
            pinned[63] = 0
        stream.synchronize()
    assert "the host changes a pinned buffer of 256 bytes" in found[0].message


def test_a_new_stream_inherits_only_what_the_host_has_waited_for(streams):
    with finds("stream-race"):
        for _ in range(3):
            with pg.Stream(ordered=False) as closed:
                produce(closed)
        x = produce(streams[0])
        with pg.Stream(ordered=False) as fresh:
            consume(x, fresh)
