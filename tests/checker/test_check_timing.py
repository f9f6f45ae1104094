"""A faulty program gives the same findings whether its streams are free, slow or paused."""

import contextlib
import functools
import re

import numpy as np
import pytest
from check_support import A5, kernel

import pyacl_gather as pg
from pyacl_gather.raw import ffi, lib

pytestmark = [
    pytest.mark.usefixtures("runtime"),
    pytest.mark.parametrize("soc", [A5]),
    pytest.mark.emulator,
]
TILER = """
#include "aicpu_api.h"
struct Arguments { int32_t* tiling; int32_t way; };
__global__ __aicpu__ uint32_t tile(void* bytes) {
  const auto [tiling, way] = *static_cast<Arguments*>(bytes);
  if (way == 1) AscendC::DataStoreBarrier();
  *tiling = 7;
  if (way == 0) AscendC::DataStoreBarrier();
  tiling[1] = 8;  // No kernel reads this.
  return 0;
}
"""
KERNELS = """
__global__ __vector__ void take(__gm__ int32_t* x, __gm__ int32_t* y) { *y = *x; }
__global__ __vector__ void dawdle() { for (volatile int32_t i = 0; i < 3000000; i = i + 1) {} }
"""


@functools.cache
def own(name):
    if name == "tile":
        return pg.compile_source(TILER, ".aicpu").kernel(name, args="Arguments")
    return pg.compile_source(KERNELS).kernel(name)


def numbers():
    return pg.asarray(np.arange(1, 129, dtype=np.int32))


def take(x, y, stream):
    own("take")(x, y, blocks=1, stream=stream)


def tile(x, way, stream):
    own("tile")({"tiling": x, "way": way}, stream=stream)


def no_event(first, second, aicpu, x, y):
    take(x, y, first)
    take(y, x[1:], second)


def overlapping_imports(first, second, aicpu, x, y):
    whole, part = (pg.from_pointer(y.ptr + at, 4, np.int32, owner=y) for at in (0, 4))
    take(x, whole[1:], first)
    take(part, x[1:], second)


def refill(first, second, aicpu, x, y):
    pinned = pg.pinned_empty(128, np.int32)
    pinned[:] = 1
    x.copy_from(pinned, stream=first)
    pinned[5] = 2  # And then it is dropped.


def early_free(first, second, aicpu, x, y):
    memory = ffi.new("void**")
    lib.aclrtMalloc(memory, 64, lib.ACL_MEM_MALLOC_HUGE_FIRST)
    lib.aclrtMemsetAsync(memory[0], 64, 0, 64, first)
    lib.aclrtFree(memory[0])


def unwritten(first, second, aicpu, x, y):
    take(pg.empty(1, np.int32), y, first)


def overrun(first, second, aicpu, x, y):
    kernel("warps.asc", "total")(x[:100], y, 0, blocks=1, threads=128, stream=first)


def plain_add(first, second, aicpu, x, y):
    kernel("warps.asc", "total")(x, y, 1, blocks=8, threads=128, stream=first)


def missing_meeting(first, second, aicpu, x, y):
    kernel("through_gm.asc", "rotate")(x, 1, blocks=4, stream=first)


def missing_flag(first, second, aicpu, x, y):
    kernel("through_gm.asc", "spill")(x, 2, blocks=1, stream=first)


def early_store_barrier(first, second, aicpu, x, y, way=1):
    aicpu.wait_stream(second)
    tile(x, way, aicpu)
    first.wait_stream(aicpu)
    take(x, y, first)


PROGRAMS = {
    no_event: ["stream-race"],
    overlapping_imports: ["stream-race"],
    refill: ["stream-race"],
    early_free: ["use-after-free"],
    unwritten: ["uninitialized-read"],
    overrun: ["out-of-bounds"],
    plain_add: ["block-race", "thread-race"],
    missing_meeting: ["block-race"],
    missing_flag: ["pipe-hazard"],
    early_store_barrier: ["missing-store-barrier"],
}


def findings_of(program, streams, paused=(), slow=()):
    x, y = numbers(), numbers()
    try:
        with pg.check(), contextlib.ExitStack() as pauses:
            for number in paused:
                pauses.enter_context(pg.emulator.paused(streams[number]))
            for number in slow:
                own("dawdle")(blocks=1, stream=streams[number])
            program(*streams, x, y)
    except pg.CheckError as error:
        return error.findings
    return []


@contextlib.contextmanager
def new_streams():
    first, second, aicpu = (pg.Stream(ordered=False) for _ in range(3))
    with pg.Device(0), first, second, aicpu, contextlib.suppress(pg.DeviceFault):
        yield first, second, aicpu


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.__name__)
def test_findings_do_not_depend_on_timing(program):
    paces = [{}, {"slow": [0]}, {"slow": [1]}, {"paused": [0]}, {"paused": [1]}, {"paused": [0, 1]}]
    runs = []
    for pace in paces:
        with new_streams() as streams:
            found = findings_of(program, streams, **pace)
        runs.append([re.sub(r"stream \d+", "a stream", each.message) for each in found])
        assert [each.rule for each in found] == PROGRAMS[program], pace
    assert runs == runs[:1] * len(paces)


def test_a_barrier_behind_the_store_is_enough():
    with new_streams() as streams:
        (finding,) = findings_of(early_store_barrier, streams)
        assert findings_of(functools.partial(early_store_barrier, way=0), streams) == []
    assert (finding.kernel, finding.line) == ("tile", 7)
