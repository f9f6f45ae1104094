"""A reduction that takes in a lane which does not exist gives a wrong result."""

import contextlib

import numpy as np
import pytest

import pyacl_gather as pg

pytestmark = [pytest.mark.emulator, pytest.mark.dav_3510, pytest.mark.usefixtures("runtime")]

SOURCE = """
#include "simt_api/asc_fp16.h"
template <typename T>
__global__ void reduce(const T* x, T* out, int32_t way, bool is_guarded) {
  T best = x[threadIdx.x];
  for (uint32_t step = 16; step > 0; step /= 2) {
    const T other = asc_shfl_down(best, step);
    if (is_guarded && threadIdx.x + step >= blockDim.x) continue;
    if (way == 0) best += other;
    if (way == 1 ? other > best : way == 2 && other < best) best = other;
  }
  if (threadIdx.x == 0) out[0] = best;
}
"""


@pytest.mark.parametrize("dtype", ["f2", "f4", "i4", "u4", "i8"])
@pytest.mark.parametrize(("way", "oracle"), list(enumerate([np.sum, np.max, np.min])))
def test_garbage_survives_a_sum_a_maximum_and_a_minimum(dtype, way, oracle):
    kernel = pg.compile_source(SOURCE).kernel("reduce")

    def is_right(lanes, scope, is_guarded):
        x = np.arange(5, 5 + lanes, dtype=dtype)
        with scope():
            kernel(
                pg.asarray(x), out := pg.zeros(1, dtype), way, is_guarded, blocks=1, threads=lanes
            )
            return out.numpy()[0] == oracle(x)

    scopes = contextlib.nullcontext, pg.check
    assert all(is_right(lanes, scope, True) for lanes in (13, 31) for scope in scopes)
    assert not any(is_right(13, scope, False) for scope in scopes)
    # One value cannot be both high and low, so a single absent lane shows in one of the runs.
    assert not all(is_right(31, scope, False) for scope in scopes)
