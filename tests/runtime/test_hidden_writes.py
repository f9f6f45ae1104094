"""Kernels that reach an array without taking it as a pointer that they may write."""

import threading

import numpy as np
import pytest

import pyacl_gather as pg
from pyacl_gather.emulator import paused

pytestmark = pytest.mark.emulator

SOURCE = """
__global__ __vector__ void by_table(const __gm__ uint64_t* table) { *(__gm__ float*)table[0] = 1; }
__global__ __vector__ void by_number(uint64_t address) { *(__gm__ float*)address = 1; }
__global__ __vector__ void by_cast(const __gm__ float* y) { *const_cast<__gm__ float*>(y) = 1; }
__global__ __vector__ void by_halves(uint32_t high, uint32_t low) {
  *(__gm__ float*)(uint64_t(high) << 32 | low) = 1;
}
__global__ __vector__ void read_table(const __gm__ uint64_t* table, __gm__ float* y) {
  *y = *(__gm__ float*)table[0];
}
"""


@pytest.fixture
def launch(runtime):
    module = pg.compile_source(SOURCE)
    return lambda name, *args, **options: module.kernel(name)(*args, blocks=1, **options)


def table_of(y, **options):
    return pg.asarray(np.array([y.ptr], np.uint64), **options)


def copied_table(y):
    copy = pg.empty(1, np.uint64)
    copy.copy_from(table_of(y))
    return copy


#: Ways that the package can follow. Each gives a kernel and its arguments.
FOLLOWED = {
    "table": lambda y: ("by_table", table_of(y)),
    "queued table": lambda y: ("by_table", table_of(y, stream=pg.current_stream())),
    "copied table": lambda y: ("by_table", copied_table(y)),
    "gathered table": lambda y: ("by_table", pg.take(table_of(y), pg.asarray([0]))),
    "number": lambda y: ("by_number", y.ptr),
}
ALL = {
    **FOLLOWED,
    "const_cast": lambda y: ("by_cast", y),
    "two halves": lambda y: ("by_halves", *divmod(y.ptr, 2**32)),
}


@pytest.mark.parametrize("way", ALL)
@pytest.mark.parametrize("as_graph", [False, True])
def test_numpy_waits(stream, launch, way, as_graph):
    y, seen = pg.zeros(1), []
    call = ALL[way](y)
    reader = threading.Thread(target=lambda: seen.append(y.numpy()[0]))
    if as_graph:
        launch(*ALL[way](warm := pg.zeros(1)))
        assert warm.numpy()[0] == 1
        with stream.capture() as graph:
            launch(*call)
    with paused(stream):
        graph.launch(stream) if as_graph else launch(*call, stream=stream)
        reader.start()
        reader.join(0.02)
    reader.join()
    assert seen == [1]


@pytest.mark.parametrize("way", FOLLOWED)
def test_another_stream_waits(stream, launch, way):
    y, z = pg.zeros(1), pg.zeros(1)
    with pg.Stream() as other, paused(stream):
        launch(*FOLLOWED[way](y), stream=stream)
        z.copy_from(y, stream=other)
        with pytest.raises(pg.SyncTimeout):
            other.synchronize(timeout=0.02)
    assert z.numpy()[0] == 1


def test_a_kernel_waits_for_what_it_reads_through_a_table(stream, launch):
    y, z = pg.zeros(1), pg.zeros(1)
    table = table_of(y)
    with pg.Stream() as other, paused(stream):
        y.copy_from([5], stream=stream)
        launch("read_table", table, z, stream=other)
        with pytest.raises(pg.SyncTimeout):
            other.synchronize(timeout=0.02)
    assert z.numpy()[0] == 5


@pytest.mark.parametrize("way", ALL)
def test_a_dropped_array_is_not_handed_out_under_the_kernel(stream, launch, way):
    y = pg.zeros(1)
    with paused(stream):
        launch(*ALL[way](y), stream=stream)
        del y
        successors = [pg.zeros(1) for _ in range(4)]
    stream.synchronize()
    assert not any(each.numpy()[0] for each in successors)


def test_kernels_without_addresses_are_not_held_up_by_an_array_that_has_given_its(stream, launch):
    y, z = pg.zeros(1), pg.zeros(1)
    assert y.ptr
    with pg.Stream() as other, paused(stream):
        y.copy_from([5], stream=stream)
        launch("by_cast", z, stream=other)
        other.synchronize(timeout=10)


def test_a_core_kernel_may_get_an_array_through_its_tiling(stream):
    header = "struct Tiling { float* y; };\nstruct Args { Tiling* tiling; float* y; };\n"
    tiler = (
        header + "__global__ __aicpu__ uint32_t tile(Args* a) { a->tiling->y = a->y; return 0; }"
    )
    core = "__global__ __vector__ void set(const __gm__ uint64_t* t) { *(__gm__ float*)*t = 1; }"
    module, y = pg.compile_source(tiler, ".aicpu"), pg.zeros(1)
    kernel, struct = pg.compile_source(core).kernel("set"), module.struct("Tiling")
    arguments, seen = {"tiling": pg.TILING, "y": y}, []
    reader = threading.Thread(target=lambda: seen.append(y.numpy()[0]))
    with pg.TilingPipeline(stream=stream) as pipe, paused(stream):
        pipe.submit(module.kernel("tile"), arguments, kernel, pg.TILING, struct=struct, blocks=1)
        reader.start()
        reader.join(0.02)
    reader.join()
    assert seen == [1]


def seen_by_another_stream(y, stream, write):
    with pg.Stream() as other:
        with paused(stream):
            write()
            copy = pg.gather(y, 0, pg.asarray([0]), stream=other)
            with pytest.raises(pg.SyncTimeout):
                other.synchronize(timeout=0.05)
        return copy.numpy().tolist()


def test_a_graphs_table_may_be_pointed_at_a_newer_array(launch, stream):
    first = pg.zeros(1)
    table = table_of(first)
    with stream.capture() as graph:
        launch("by_table", table)
    newer = pg.zeros(1)
    table.copy_from(np.array([newer.ptr], np.uint64))
    assert seen_by_another_stream(newer, stream, lambda: graph.launch(stream)) == [1]


def test_an_address_at_the_end_of_a_long_table_is_followed(launch, stream):
    y, host = pg.zeros(1), np.zeros(200_000, np.uint64)
    host[-1] = y.ptr
    last = pg.asarray(host)[-1:]
    assert seen_by_another_stream(y, stream, lambda: launch("by_table", last, stream=stream)) == [1]


def test_a_failed_result_cannot_be_read_through_a_table_or_by_other_code(launch, stream):
    failed = pg.take(pg.zeros(2), pg.asarray([9]))
    table = table_of(failed)
    for use in (
        failed.numpy,
        lambda: launch("read_table", table, pg.zeros(1)),
        lambda: stream.using(failed).__enter__(),
    ):
        with pytest.raises(pg.DeviceFault, match="is 9"):
            use()
