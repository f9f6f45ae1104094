"""Work waits for conflicting work on other streams, and for nothing else."""

import contextlib
import ctypes

import numpy as np
import pytest
from dlpack_peer import Producer
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather.emulator import paused

VALUES = np.arange(1, 17, dtype=np.float32)
REVERSE = np.arange(16)[::-1].copy()
SOURCE = """
#include "kernel_operator.h"
__global__ __vector__ void reverse(GM_ADDR x, GM_ADDR y) {
  for (int i = 0; i < 16; ++i) ((__gm__ float*)y)[i] = ((__gm__ float*)x)[15 - i];
}
"""


@pytest.fixture
def other(runtime):
    with pg.Stream() as created:
        yield created


def is_held_up(stream):
    try:
        stream.synchronize(timeout=0.02)
    except pg.SyncTimeout:
        return True
    return False


def kernel(**options):
    return pg.compile_source(SOURCE).kernel("reverse", **options)


def by_plan(x, y):
    return pg.aclnn.plan("aclnnGather", x, 0, pg.asarray(REVERSE), y).launch


def by_gather(x, y):
    index = pg.asarray(REVERSE)
    return lambda stream: pg.gather(x, 0, index, out=y, stream=stream)


def by_graph(x, y):
    queue = by_gather(x, y)
    with pg.Stream() as capturing, capturing.capture() as graph:
        queue(None)
    return graph.launch


def by_kernel(x, y):
    reverse = kernel(inputs=["x"])
    return lambda stream: reverse(x, y, blocks=1, stream=stream)


def by_shipped_kernel(x, y):
    index = pg.asarray(REVERSE)
    return lambda stream: pg.kernels.gather_rows(x, index, out=y, stream=stream)


def by_pipeline(x, y):
    index, pipe = pg.asarray(REVERSE), pg.TilingPipeline()

    def queue(stream):
        with pg.use_stream(stream):
            pipe.gather_rows(x, index, out=y)

    return queue


#: Each makes a function that queues `y = x[::-1]` on a stream.
KINDS = [by_gather, by_plan, by_graph, by_kernel, by_shipped_kernel, by_pipeline]


@pytest.mark.emulator
@pytest.mark.parametrize("second", KINDS)
@pytest.mark.parametrize("first", KINDS)
def test_a_reader_waits_for_the_writer(stream, other, first, second):
    x, y, z = pg.asarray(VALUES), pg.zeros(16), pg.zeros(16)
    write, read = first(x, y), second(y, z)
    with paused(stream):
        write(stream)
        read(other)
        assert is_held_up(other)
    assert_array_equal(z.numpy(), VALUES)


@pytest.mark.emulator
@pytest.mark.parametrize("kind", KINDS)
def test_an_upload_waits_for_the_reader(stream, other, kind):
    x, y = pg.asarray(VALUES), pg.zeros(16)
    read = kind(x, y)
    with paused(stream):
        read(stream)
        x.copy_from(-VALUES, stream=other)
        assert is_held_up(other)
    assert_array_equal(y.numpy(), VALUES[::-1])
    assert_array_equal(x.numpy(), -VALUES)


@pytest.mark.emulator
@pytest.mark.parametrize("kind", KINDS)
def test_a_writer_waits_for_the_writer_before_it(stream, other, kind):
    x, y = pg.asarray(VALUES), pg.zeros(16)
    write = kind(x, y)
    with paused(stream):
        y.copy_from(-VALUES, stream=stream)
        write(other)
        assert is_held_up(other)
    assert_array_equal(y.numpy(), VALUES[::-1])


@pytest.mark.emulator
@pytest.mark.parametrize("kind", KINDS)
def test_streams_that_share_an_input_overlap(stream, other, kind):
    x, y, z = pg.asarray(VALUES), pg.zeros(16), pg.zeros(16)
    first, second = kind(x, y), kind(x, z)
    with paused(stream):
        first(stream)
        second(other)
        other.synchronize(timeout=10)
        assert_array_equal(z.numpy(), VALUES[::-1])


@pytest.mark.emulator
def test_streams_that_share_an_index_overlap(stream, other):
    x, index = pg.asarray(VALUES), pg.asarray(REVERSE)
    with paused(stream):
        pg.take(x, index, stream=stream)
        y = pg.take(x, index, stream=other)
        other.synchronize(timeout=10)
        assert_array_equal(y.numpy(), VALUES[::-1])


@pytest.mark.emulator
def test_a_pointer_that_is_not_const_counts_as_written(stream, other):
    x, reverse = pg.asarray(VALUES), kernel()
    with paused(stream):
        reverse(x, pg.zeros(16), blocks=1, stream=stream)
        reverse(x, pg.zeros(16), blocks=1, stream=other)
        assert is_held_up(other)


@pytest.mark.emulator
def test_a_pause_does_not_hold_up_the_readers_of_earlier_work(stream, other):
    x, y, z = pg.asarray(VALUES), pg.zeros(16), pg.zeros(16)
    by_gather(x, y)(stream)
    with paused(stream):
        pg.zeros(4, stream=stream)
        by_gather(y, z)(other)
        other.synchronize(timeout=10)


def slices(size):
    bounds = st.integers(0, size - 1).flatmap(
        lambda a: st.tuples(st.just(a), st.integers(a + 1, size))
    )
    return st.builds(lambda pair, step: slice(*pair, step), bounds, st.integers(1, 3))


PARTS = st.tuples(slices(4), slices(6), slices(8))


def fill(target, value, stream):
    source = pg.asarray(np.float32(value)).broadcast_to(target.shape)
    pg.aclnn.call("aclnnAbs", source, target, stream=stream)


@pytest.mark.emulator
@settings(max_examples=150)
@given(PARTS, PARTS)
def test_slices_that_meet_are_written_in_order(stream, other, one, another):
    x, expected = pg.zeros((4, 6, 8)), np.zeros((4, 6, 8), np.float32)
    expected[one], expected[another] = 1, 2
    with paused(stream):
        fill(x[one], 1, stream)
        fill(x[another], 2, other)
        for _ in range(3):
            other.query()  # The emulator runs what it can for a thread that asks again.
    assert_array_equal(x.numpy(), expected)


@pytest.mark.emulator
@pytest.mark.parametrize(
    ("one", "another"),
    [
        (np.s_[:2], np.s_[2:]),
        (np.s_[::2], np.s_[1::2]),
        (np.s_[:, :3], np.s_[:, 3:]),
        (np.s_[..., ::2], np.s_[..., 1::2]),
        (np.s_[..., :5], np.s_[1, :, 5:]),
        (np.s_[:, 1:3, 2:4], np.s_[:, 1:3, 4:]),
    ],
    ids=str,
)
def test_disjoint_slices_overlap_in_time(stream, other, one, another):
    x = pg.zeros((4, 6, 8))
    with paused(stream):
        fill(x[one], 1, stream)
        fill(x[another], 2, other)
        other.synchronize(timeout=10)
        assert (x[another].numpy() == 2).all()


@pytest.mark.emulator
def test_many_slices_lose_no_order(stream, other):
    x = pg.zeros((400, 2))
    with paused(stream):
        for row in range(0, 400, 2):
            fill(x[row], row + 1, stream)
        early = pg.take(x[0], pg.asarray([1]), stream=other)
        assert is_held_up(other)
    assert early.numpy().tolist() == [1]


STEPS = st.lists(st.tuples(*[st.integers(0, 2)] * 4, st.booleans()), min_size=1, max_size=25)


@pytest.mark.emulator
@settings(max_examples=100)
@given(STEPS, st.permutations(range(3)))
def test_any_program_gives_what_it_gives_on_one_stream(runtime, steps, release_order):
    host = [np.full(16, number + 1, np.int64) for number in range(3)]
    arrays = [pg.asarray(each) for each in host]
    with contextlib.ExitStack() as owner, contextlib.ExitStack() as pauses:
        streams = [owner.enter_context(pg.Stream()) for _ in range(3)]
        for number in release_order:
            pauses.enter_context(paused(streams[number]))
        for number, (on, a, b, out, is_upload) in enumerate(steps):
            host[out] = np.full(16, number) if is_upload else host[a] + 3 * host[b]
            if is_upload:
                arrays[out].copy_from(host[out], stream=streams[on])
            else:
                pg.aclnn.call("aclnnAdd", arrays[a], arrays[b], 3, arrays[out], stream=streams[on])
    assert_array_equal([each.numpy() for each in arrays], host)


@pytest.mark.emulator
def test_a_copy_out_of_pinned_memory_waits_for_the_copy_into_it(stream, other):
    x, y, between = pg.asarray(VALUES), pg.zeros(16), pg.pinned_empty(16)
    with paused(stream):
        x.copy_to(between, stream=stream)
        y.copy_from(between, stream=other)
        assert is_held_up(other)
    assert_array_equal(y.numpy(), VALUES)


@pytest.mark.emulator
def test_a_graph_that_has_run_often_still_sees_another_streams_upload(stream, other):
    x, y = pg.asarray(VALUES), pg.zeros(16)
    launch = by_graph(x, y)
    for _ in range(5):
        launch(stream)
    with paused(other):
        x.copy_from(-VALUES, stream=other)
        launch(stream)
        assert is_held_up(stream)
    assert_array_equal(y.numpy(), -VALUES[::-1])


@pytest.mark.emulator
def test_another_stream_waits_for_the_last_of_many_graph_launches(stream, other):
    x, y, z = pg.asarray(VALUES), pg.zeros(16), pg.zeros(16)
    launch, read = by_graph(x, y), by_gather(y, z)
    for _ in range(5):
        launch(stream)
    with paused(stream):
        x.copy_from(-VALUES, stream=stream)
        launch(stream)
        read(other)
        assert is_held_up(other)
    assert_array_equal(z.numpy(), -VALUES)


@pytest.mark.emulator
def test_the_branches_of_a_graph_are_ordered_by_their_arrays(stream, other):
    x, y, z = pg.asarray(VALUES), pg.zeros(16), pg.zeros(16)
    write, read = by_gather(x, y), by_gather(y, z)
    with pg.check():
        with stream.capture() as graph:
            other.wait_stream(stream)
            write(other)
            read(stream)
        graph.launch(stream)
    assert_array_equal(z.numpy(), VALUES)


@pytest.fixture
def foreign(runtime):
    """Memory that the package has not allocated."""
    pointer, lib = pg.raw.ffi.new("void**"), pg.raw.lib
    with pg.Device(0):
        assert lib.aclrtMalloc(pointer, 256, lib.ACL_MEM_MALLOC_HUGE_FIRST) == 0
        yield int(pg.raw.ffi.cast("uintptr_t", pointer[0]))
        pg.Device(0).synchronize()
        assert lib.aclrtFree(pointer[0]) == 0


@pytest.mark.emulator
def test_two_imports_of_one_memory_are_ordered(foreign, stream, other):
    producers = [Producer(foreign, (32,)), Producer(foreign + 64, (16,))]
    whole, half = map(pg.from_dlpack, producers)
    x, z = pg.asarray(VALUES), pg.zeros(16)
    write, read = by_gather(x, whole[16:]), by_gather(half, z)
    with paused(stream):
        write(stream)
        read(other)
        assert is_held_up(other)
    assert_array_equal(z.numpy(), VALUES)
    del whole, half, write, read
    pg.Device(0).synchronize()


def test_an_output_may_not_overlap_an_input_by_another_import(foreign):
    producers = [Producer(foreign + offset, (16,)) for offset in (0, 128, 32)]
    x, apart, inside = map(pg.from_dlpack, producers)
    index = pg.asarray(REVERSE)
    for _ in range(3):  # From the second on, the call is known.
        pg.gather(x, 0, index, out=apart)
    for kind in (by_gather, by_shipped_kernel):
        with pytest.raises(pg.InvalidArgumentError, match=r"out overlaps (self|x)"):
            kind(x, inside)(None)
    del x, apart, inside
    pg.Device(0).synchronize()


@pytest.mark.emulator
def test_kernels_are_ordered_by_bare_pointers_into_foreign_memory(foreign, stream, other):
    reverse, z = kernel(inputs=["x"]), pg.zeros(16)
    with paused(stream):
        reverse(pg.asarray(VALUES), ctypes.c_void_p(foreign + 64), blocks=1, stream=stream)
        reverse(ctypes.c_void_p(foreign + 64), z, blocks=1, stream=other)
        assert is_held_up(other)
    assert_array_equal(z.numpy(), VALUES)


def test_a_trace_shows_the_wait_as_an_arrow(stream, other):
    x, y, z = pg.asarray(VALUES), pg.zeros(16), pg.zeros(16)
    write, read = by_plan(x, y), by_plan(y, z)
    with pg.trace() as trace:
        write(stream)
        read(other)
    assert "2 streams, 1 wait" in repr(trace)


def test_ordered_is_a_bool(runtime):
    with pytest.raises(TypeError, match="ordered is 'no'"):
        pg.Stream(ordered="no")


@pytest.mark.emulator
@pytest.mark.parametrize("second", KINDS)
@pytest.mark.parametrize("written", [np.s_[:16], np.s_[:]])
def test_a_third_stream_waits_for_a_write_that_a_second_one_follows(stream, other, second, written):
    x, y = pg.asarray(VALUES), pg.zeros(32)
    first_write, second_write = pg.asarray(np.tile(-VALUES, 2))[written], second(x, y[:16])
    index, z = pg.asarray(REVERSE), pg.zeros(16)
    read = y[written][-16:]  # What the second has overwritten, or what it has left.
    with pg.Stream() as third, paused(stream):
        y[written].copy_from(first_write, stream=stream)
        second_write(other)
        pg.gather(read, 0, index, out=z, stream=third)
        assert is_held_up(third)
    assert_array_equal(z.numpy(), VALUES if written.stop else -VALUES[::-1])


@pytest.mark.emulator
def test_a_kernel_that_only_reads_does_not_stand_in_for_the_writer(stream, other):
    x, y, z, w = pg.asarray(VALUES), pg.zeros(16), pg.zeros(16), pg.zeros(16)
    write, first_read, second_read = by_gather(x, y), by_kernel(y, z), by_gather(y, w)
    with pg.Stream() as third, paused(stream):
        write(stream)
        first_read(other)
        second_read(third)
        assert is_held_up(third)
    assert_array_equal(w.numpy(), VALUES)


@pytest.mark.emulator
def test_a_write_that_is_aborted_does_not_stand_in_for_an_earlier_one(stream, other):
    y = pg.zeros(16)
    writes = [by_gather(pg.asarray(VALUES * factor), y) for factor in (1, 2, 3)]
    with pg.Stream() as third, paused(stream):
        writes[0](stream)
        writes[1](other)
        assert pg.raw.lib.aclrtStreamAbort(other) == 0
        with contextlib.suppress(pg.AclError):
            other.synchronize()
        writes[2](third)
        assert is_held_up(third)
    assert_array_equal(y.numpy(), 3 * VALUES[::-1])
