"""What a pipeline waits for, what it overlaps, and what it holds on to."""

import gc
import threading
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest
from fake_bisheng import A2, A5
from numpy.testing import assert_array_equal

import pyacl_gather as pg
from pyacl_gather.emulator import fail_next, live_objects, paused

VALUES = np.random.default_rng(0).standard_normal(6000).astype("f4")
TABLE, INDEX = VALUES[:40].reshape(10, 4), np.array([7, 2, 9, 0, 4])


def first_rows(count):
    return np.where(np.arange(5)[:, None] < count, TABLE[INDEX], 0)


def is_held_up(waitable):
    try:
        waitable.synchronize(timeout=0.03)
    except pg.SyncTimeout:
        return True
    return False


@pytest.fixture
def pipe(stream):
    with pg.TilingPipeline(stream=stream) as created:
        yield created


@pytest.mark.parametrize("soc", [A5, A2])
@pytest.mark.parametrize(("mode", "depth"), [("aicpu", 1), ("aicpu", 2), ("aicpu", 8), ("host", 2)])
def test_a_thousand_launches_of_differing_shapes(runtime, mode, depth):
    source = pg.asarray(VALUES)
    sizes = np.random.default_rng(depth).permutation(len(VALUES))[:1000]
    with pg.TilingPipeline(mode, depth=depth) as pipe:
        results = [pipe.abs(source[:size]) for size in sizes]
        pipe.synchronize(timeout=60)
    for size, result in zip(sizes, results, strict=True):
        assert np.array_equal(result.numpy(), abs(VALUES[:size]))


@pytest.mark.emulator
@pytest.mark.parametrize("soc", [A5, A2])
@pytest.mark.parametrize("depth", [1, 2, 8])
def test_tiling_runs_ahead_by_the_depth_and_no_further(stream, depth):
    x = pg.asarray(VALUES)
    with pg.TilingPipeline(depth=depth, stream=stream) as pipe:
        with paused(stream):
            results = [pipe.abs(x[: size + 1]) for size in range(depth)]
            pipe.aicpu_stream.synchronize(timeout=10)
            assert pipe.last_tiling()["count"] == depth
            results.append(pipe.abs(x[: depth + 1]))
            assert is_held_up(pipe.aicpu_stream)
        pipe.synchronize(timeout=10)
    for size, result in enumerate(results, 1):
        assert_array_equal(result.numpy(), abs(VALUES[:size]))


@pytest.mark.emulator
def test_a_full_queue_blocks_a_launch_until_there_is_room(pipe):
    x, results, is_full = pg.asarray(VALUES[:9]), [], threading.Event()

    def launch():
        for number in range(600):
            if number == 500:
                is_full.set()
            results.append(pipe.abs(x))

    thread = threading.Thread(target=launch)
    with paused(pipe.aicpu_stream):
        thread.start()
        assert is_full.wait(60)
        thread.join(0.1)
        assert thread.is_alive()
    thread.join()
    assert all(np.array_equal(each.numpy(), abs(VALUES[:9])) for each in results)


@pytest.mark.emulator
def test_a_slot_waits_for_its_own_reader_only(pipe):
    x = pg.asarray(VALUES)
    with ExitStack() as until_the_end:
        with paused(pipe.aicpu_stream):
            pipe.abs(x)
            until_the_end.enter_context(paused(pipe.core_stream))
            pipe.abs(x)
            pipe.abs(x[:3])
        pipe.aicpu_stream.synchronize(timeout=10)
        assert pipe.last_tiling()["count"] == 3


@pytest.mark.emulator
@pytest.mark.parametrize("soc", [A5, A2])
def test_the_core_kernel_waits_for_its_tiling(pipe):
    x, y = pg.asarray(VALUES), pg.zeros(VALUES.shape)
    with paused(pipe.aicpu_stream):
        pipe.abs(x, out=y)
        assert is_held_up(pipe.core_stream)
    assert_array_equal(y.numpy(), abs(VALUES))


@pytest.mark.emulator
def test_an_input_of_the_core_kernel_holds_up_that_kernel_alone(pipe):
    x = pg.zeros(VALUES.shape)
    with pg.Stream() as producer, paused(producer):
        x.copy_from(VALUES, stream=producer)
        y = pipe.abs(x)
        pipe.aicpu_stream.synchronize(timeout=10)
        assert is_held_up(pipe)
    assert_array_equal(y.numpy(), abs(VALUES))


@pytest.mark.emulator
@pytest.mark.parametrize("writer", ["another", "core", "default"])
def test_an_input_of_the_tiler_holds_up_both(pipe, writer):
    count, table, index = pg.zeros(1, "i8"), pg.asarray(TABLE), pg.asarray(INDEX)
    three, first = pg.asarray([3]), pg.asarray([0])
    with pg.Stream() as another:
        producer = {"another": another, "core": pipe.core_stream, "default": None}[writer]
        with paused(producer):
            pg.gather(three, 0, first, out=count, stream=producer)
            y = pipe.gather_rows(table, index, count)
            assert is_held_up(pipe.aicpu_stream)
            del count, table, index
            reused = [pg.asarray([1], "i8") for _ in range(4)]  # Would take memory freed too soon.
        assert_array_equal(y.numpy(), first_rows(3))
    assert [each.numpy() for each in reused] == [1] * 4


@pytest.mark.emulator
def test_a_count_that_is_rewritten_between_launches(pipe):
    count, table, index = pg.zeros(1, "i4"), pg.asarray(TABLE), pg.asarray(INDEX)
    results = []
    with paused(pipe.aicpu_stream):
        for value in range(6):
            count.copy_from([value], stream=pipe.core_stream)
            results.append(pipe.gather_rows(table, index, count))
    for value, result in enumerate(results):
        assert_array_equal(result.numpy(), first_rows(value))


@pytest.mark.emulator
def test_an_output_waits_for_its_earlier_readers(pipe):
    y, copy = pg.asarray(VALUES), pg.empty(VALUES.shape)
    with pg.Stream() as reader, paused(reader):
        copy.copy_from(y, stream=reader)
        pipe.abs(pg.zeros(VALUES.shape), out=y)
        assert is_held_up(pipe)
    assert_array_equal(copy.numpy(), VALUES)
    assert not y.numpy().any()


@pytest.mark.emulator
def test_host_tiling_waits_for_the_count_and_for_nothing_else(stream):
    count, table, index = pg.asarray([2]), pg.asarray(TABLE), pg.asarray(INDEX)
    with pg.TilingPipeline("host", stream=stream) as pipe, pg.Stream() as producer:
        results = []
        with paused(stream):
            results += [pipe.gather_rows(table, index, count) for _ in range(3)]
        with paused(producer):
            count.copy_from([4], stream=producer)
            launch = threading.Thread(
                target=lambda: results.append(pipe.gather_rows(table, index, count))
            )
            launch.start()
            launch.join(0.03)
            assert launch.is_alive()
        launch.join()
    assert_array_equal(results, [first_rows(each) for each in (2, 2, 2, 4)])


@pytest.mark.emulator
def test_without_a_stream_the_core_kernels_go_to_the_default_one(runtime):
    x, index = pg.asarray(VALUES), pg.asarray([5, 1])
    with pg.TilingPipeline() as pipe, paused(pipe.aicpu_stream):
        picked = pg.gather(pipe.abs(x), 0, index)
        assert is_held_up(pipe.core_stream)
    assert_array_equal(picked.numpy(), abs(VALUES[[5, 1]]))


@pytest.mark.emulator
@pytest.mark.parametrize("mode", ["aicpu", "host"])
def test_a_foreign_stream_is_read_at_every_launch(runtime, mode):
    x = pg.asarray(VALUES)
    with pg.Stream() as one, pg.Stream() as other:
        foreign = SimpleNamespace(npu_stream=one.handle)
        with pg.TilingPipeline(mode, depth=1, stream=foreign) as pipe:
            with paused(one):
                first = pipe.abs(x)
                foreign.npu_stream = other.handle
                second = pipe.abs(x[:7])
                assert is_held_up(other)  # The one slot is still to be read.
            assert pipe.core_stream.handle == other.handle
        assert_array_equal(first.numpy(), abs(VALUES))
        assert_array_equal(second.numpy(), abs(VALUES[:7]))


def test_threads_share_a_pipeline(pipe):
    x, results = pg.asarray(VALUES), {}

    def launch(start):
        for size in range(start, 300, 3):
            results[size] = pipe.abs(x[:size])
            if size % 50 == 0:
                pipe.synchronize()

    threads = [threading.Thread(target=launch, args=(start,)) for start in range(3)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert all(np.array_equal(results[n].numpy(), abs(VALUES[:n])) for n in range(300))


@pytest.mark.emulator
def test_queued_launches_reuse_the_memory_of_dropped_results(pipe):
    x = pg.asarray(VALUES)
    pipe.abs(x)
    before = live_objects()["device_allocations"]
    with paused(pipe.aicpu_stream):
        for _ in range(50):
            pipe.abs(x)
        assert live_objects()["device_allocations"] == before


@pytest.mark.emulator
def test_closing_finishes_the_work_and_releases_all(stream):
    x, y = pg.asarray(VALUES), pg.empty(VALUES.shape)
    before = live_objects()
    for close in (pg.TilingPipeline.close, lambda pipe: pipe.synchronize()):
        pipe = pg.TilingPipeline(depth=3, stream=stream)
        pipe.abs(x, out=y)
        close(pipe)
        assert stream.query()
        del pipe
        gc.collect()
        pg.empty_cache()
        assert live_objects() == before


def test_a_closed_pipeline_refuses(pipe):
    pipe.close()
    pipe.close()
    assert (pipe.is_closed, pipe.aicpu_stream.is_closed) == (True, True)
    assert not pipe.core_stream.is_closed
    for call in (pipe.synchronize, pipe.last_tiling, pipe.__enter__, lambda: pipe.abs(VALUES)):
        with pytest.raises(pg.ClosedError):
            call()


@pytest.mark.emulator
@pytest.mark.parametrize("busy", ["aicpu_stream", "core_stream"])
def test_after_a_timeout_closing_abandons_the_work(runtime, busy):
    pipe, gate = pg.TilingPipeline(), pg.Stream()
    with paused(gate):
        getattr(pipe, busy).wait_stream(gate)
        y = pipe.abs(pg.asarray(VALUES))
        assert is_held_up(pipe)
        with pytest.warns(RuntimeWarning, match="abandon"):
            pipe.close()
    assert_array_equal(y.numpy(), abs(VALUES))


@pytest.mark.emulator
@pytest.mark.parametrize(
    "function",
    ["aclrtStreamWaitEvent", "aclrtMemsetAsync", "aclrtRecordEvent"],
)
def test_a_launch_that_fails_half_way_leaves_the_pipeline_sound(pipe, function):
    x = pg.asarray(VALUES)
    with paused(pipe.core_stream):
        results = [pipe.abs(x[:size]) for size in (1, 2)]
        fail_next(function, 507000)
        with pytest.raises(pg.AclError, match="507000"):
            pipe.abs(x)
        results += [pipe.abs(x[:size]) for size in (3, 4, 5)]
    for size, result in enumerate(results, 1):
        assert_array_equal(result.numpy(), abs(VALUES[:size]))


def test_bad_settings_are_refused(runtime):
    for options in (
        {"tiling": "cpu"},
        {"depth": 0},
        {"depth": 10**9},
        {"depth": 1.5},
        {"stream": 3},
    ):
        with pytest.raises(pg.InvalidArgumentError, match=next(iter(options))):
            pg.TilingPipeline(**options)
    with pg.TilingPipeline() as pipe, pytest.raises(ValueError, match="no tiling yet"):
        pipe.last_tiling()


@pytest.mark.parametrize("soc", ["Ascend310P3"])
def test_a_chip_without_kernels_is_refused(runtime):
    with pytest.raises(pg.UnsupportedError, match="Ascend310P3"):
        pg.TilingPipeline()
