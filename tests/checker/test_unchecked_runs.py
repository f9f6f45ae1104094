"""Without the checker, a missing flag faults, and blocks and warps start in a shuffled order."""

import functools
import json

import numpy as np
import pytest
from check_support import A2, A5, FOLDER, kernel
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from support import run_python

import pyacl_gather as pg

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.emulator, pytest.mark.no_acl_check]
on_both, on_a5 = (pytest.mark.parametrize("soc", socs) for socs in ([A2, A5], [A5]))
X = np.arange(1, 129, dtype=np.int32)


def twice(way):
    kernel("unchecked.asc", "twice")(x := pg.asarray(X), way, blocks=1)
    return x.numpy()


@on_both
@pytest.mark.parametrize(
    ("way", "message"),
    [
        (1, r"Add reads bytes \[0, 256\) of UB on pipe V, while DataCopy may still be writing"),
        (2, "DataCopy reads bytes .* flag from V to MTE3"),
        (3, "DataCopy writes bytes .* Add may still be reading .* from V to MTE2"),
        (4, "Add writes bytes .* from MTE3 to V"),
        (5, "flag V_S with id 3 is left set"),
    ],
)
def test_a_missing_flag_is_a_fault(way, message):
    with pytest.raises(pg.DeviceFault, match=message):
        twice(way)
    assert_array_equal(twice(0), 2 * X)


@on_both
def test_a_scalar_that_waits_orders_what_follows():
    assert_array_equal(twice(6), 2 * X)


def test_the_faults_can_be_turned_off():
    code = f"""
        import pyacl_gather as pg
        twice = pg.compile({str(FOLDER / "unchecked.asc")!r}).kernel("twice")
        for way in range(6):
            twice(x := pg.ones(128, "i4"), way, blocks=1)
            assert x.tolist() == [2] * 128
    """
    run_python(code, PYACL_GATHER_FLAG_FAULTS=0)


def has_hazard(steps):
    """The pipes are 0 for MTE2, 1 for V and 2 for MTE3, which alone reads."""
    flags = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)]
    accesses, known = [], [set(), set(), set()]
    for step in steps:
        if step >= 9:
            source, target = flags[step - 9]
            known[target] |= known[source]
            continue
        pipe, tile = divmod(step, 3)
        if any(other == tile and at not in known[pipe] for at, other in enumerate(accesses)):
            return True
        known[pipe].add(len(accesses))
        accesses.append(tile)
    return False


@pytest.mark.parametrize("soc", [A2])
@settings(max_examples=300)
@given(st.lists(st.integers(0, 14) | st.integers(9, 14), min_size=1, max_size=30))
def test_the_faults_are_those_of_a_plain_model(steps):
    launch = functools.partial(kernel("unchecked.asc", "steps"), pg.asarray(X), blocks=1)
    try:
        launch(pg.asarray(np.array(steps, np.int32)), len(steps))
        pg.current_stream().synchronize()
    except pg.DeviceFault:
        assert has_hazard(steps)
    else:
        assert not has_hazard(steps)


THREADS = """
#include "simt_api/asc_simt.h"
__global__ void first_prepares(const int32_t* x, int32_t* y, bool waits) {
  __ubuf__ int32_t scale[1];
  if (threadIdx.x == 0) scale[0] = 3;
  if (waits) asc_syncthreads();
  for (uint32_t i = threadIdx.x; i < 4096; i += blockDim.x) y[i] = x[i] * scale[0];
}
__global__ void first_sums(const int32_t* x, int32_t* y, bool waits) {
  __ubuf__ int32_t tile[4096];
  for (uint32_t i = threadIdx.x; i < 4096; i += blockDim.x) tile[i] = x[i] * 3;
  if (waits) asc_syncthreads();
  if (threadIdx.x != 0) return;
  for (uint32_t i = 0; i < 4096; ++i) y[i] = tile[i];
}
__global__ void arrive(int32_t* count, int32_t* order) {
  if (threadIdx.x % 32 == 0) order[asc_atomic_add(count, 1)] = blockIdx.x * 8 + threadIdx.x / 32;
}
"""


@on_a5
@pytest.mark.parametrize("name", ["first_prepares", "first_sums"])
@pytest.mark.parametrize("threads", [96, 128, 1024])
def test_a_missing_barrier_gives_a_wrong_number(name, threads):
    x, use = np.arange(1, 4097, dtype=np.int32), pg.compile_source(THREADS).kernel(name)
    for waits in (True, False):
        use(pg.asarray(x), y := pg.zeros(4096, np.int32), waits, blocks=1, threads=threads)
        assert np.array_equal(y.numpy(), 3 * x) == waits


@on_a5
def test_the_seed_alone_decides_the_order():
    code = f"""
        import pyacl_gather as pg
        arrive = pg.compile_source({THREADS!r}).kernel("arrive")
        arrive(pg.zeros(1, "i4"), order := pg.empty(8 * 150, "i4"), blocks=150, threads=256)
        print(order.tolist())
    """
    default, again, other, plain = (
        json.loads(
            run_python(
                code, PYACL_GATHER_SEED=seed, PYACL_GATHER_THREADS=1, PYACL_GATHER_SOC=A5
            ).stdout
        )
        for seed in (None, None, 2, 0)
    )
    assert default == again != other
    assert sorted(default) == sorted(other) == plain == list(range(8 * 150))
    blocks = [each // 8 for each in default[::8]]
    assert blocks[0] != 0 and blocks[-8:] != sorted(blocks[-8:])
    assert default[:8] != sorted(default[:8])


@on_a5
def test_a_block_may_wait_for_the_one_before_it():
    source = """
        __global__ void chain(volatile int32_t* sums) {
          while (blockIdx.x && !sums[blockIdx.x - 1]) {}
          sums[blockIdx.x] = 1 + (blockIdx.x ? sums[blockIdx.x - 1] : 0);
        }
    """
    chain = pg.compile_source(source).kernel("chain")
    chain(sums := pg.zeros(200, np.int32), blocks=200, threads=1)
    assert sums.tolist() == list(range(1, 201))


LOADS = """
#include "c_api/asc_simd.h"
__simd_vf__ inline void read(__ubuf__ float* x) {
  vector_float value;
  for (uint16_t i = 0; i < 2; ++i) asc_loadalign(value, x + 64 * i);  // The tail is empty.
}
__global__ __vector__ void use(__gm__ float* x, bool waits) {
  __ubuf__ float tiles[128];
  asc_copy_gm2ub(tiles, x, 256);
  if (waits) asc_sync();
  asc_copy_gm2ub(tiles + 64, x, 256);
  asc_vf_call<read>(tiles);
}
"""


@on_a5
def test_a_load_needs_a_flag_but_may_run_into_the_next_tile():
    use, x = pg.compile_source(LOADS).kernel("use"), pg.zeros(64)
    use(x, True, blocks=1)
    pg.current_stream().synchronize()
    with pytest.raises(pg.DeviceFault, match="from MTE2 to V"):
        use(x, False, blocks=1)
        pg.current_stream().synchronize()
