"""One bug for each rule of the checker: prints its report, and runs its mended twin."""

from pathlib import Path

import numpy as np

import pyacl_gather as pg
from pyacl_gather.raw import ffi, lib

KERNELS = Path(__file__).with_name("kernels")
simt, simd = pg.compile(KERNELS / "bugs_simt.asc"), pg.compile(KERNELS / "bugs_simd.asc")
fill = simt.kernel("fill")


def stream_race(fixed: bool) -> None:
    """Read on a bare stream what another one writes."""
    x, index = pg.empty(64), pg.asarray([3, 4])
    with pg.Stream() as producer, pg.Stream(ordered=False) as consumer:
        fill(x, 64, True, blocks=2, threads=32, stream=producer)
        if fixed:
            consumer.wait_stream(producer)
        pg.gather(x, 0, index, stream=consumer)


def out_of_bounds(fixed: bool) -> None:
    """Write one element too many, into the pool's padding."""
    fill(pg.empty(100), 100, fixed, blocks=4, threads=32)


def use_after_free(fixed: bool) -> None:
    """Drop a pinned buffer that a raw copy may still be reading."""
    x, host = pg.empty(64), pg.pinned_empty(64)
    source, target = ffi.cast("void*", host.ctypes.data), ffi.cast("void*", x.ptr)
    with pg.Device(0), pg.Stream() as stream:
        handle = ffi.cast("void*", stream.handle)
        lib.aclrtMemcpyAsync(target, 256, source, 256, lib.ACL_MEMCPY_HOST_TO_DEVICE, handle)
        if fixed:
            stream.synchronize()
        del host


def uninitialized_read(fixed: bool) -> None:
    """Launch too few threads."""
    x = pg.empty(1024)
    fill(x, 1024, True, blocks=1, threads=1024 if fixed else 17)
    x.numpy()


def pipe_hazard(fixed: bool) -> None:
    """Compute on a tile that is still arriving."""
    simd.kernel("abs64")(pg.asarray(np.arange(-32, 32, dtype=np.float32)), fixed, blocks=1)


def truncated_copy(fixed: bool) -> None:
    """Copy 10 floats."""
    simd.kernel("set10")(pg.empty(10), fixed, blocks=1)


def barrier_divergence(fixed: bool) -> None:
    """Let the spare threads return before a barrier."""
    x = pg.asarray(np.arange(50, dtype=np.float32))
    simt.kernel("reverse")(x, 50, fixed, blocks=1, threads=64)


def block_race(fixed: bool) -> None:
    """Count without atomics."""
    simt.kernel("count_blocks")(pg.zeros(1, np.int32), fixed, blocks=4, threads=1)


def leak(fixed: bool) -> None:
    """Forget a free."""
    pointer = ffi.new("void**")
    with pg.Device(0):
        lib.aclrtMalloc(pointer, 4096, lib.ACL_MEM_MALLOC_HUGE_FIRST)
        if fixed:
            lib.aclrtFree(pointer[0])


for program in (
    *(stream_race, out_of_bounds, use_after_free, uninitialized_read, pipe_hazard),
    *(truncated_copy, barrier_divergence, block_race, leak),
):
    try:
        with pg.check():
            program(fixed=False)
    except pg.CheckError as error:
        print(*error.findings, sep="\n", end="\n\n")
    with pg.check():
        program(fixed=True)
