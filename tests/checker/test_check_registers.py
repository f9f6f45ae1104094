"""Each register has its own definedness, whatever bytes it holds."""

import numpy as np
import pytest
from check_support import A5, finds

import pyacl_gather as pg

pytestmark = [pytest.mark.usefixtures("runtime"), pytest.mark.parametrize("soc", [A5])]

# Unwritten UB holds -1, as `ones` does. So `good` and `bad` have the same contents.
SOURCE = """
#include "c_api/asc_simd.h"

__simd_callee__ inline vector_int32_t same(vector_int32_t value) { return value; }

__simd_vf__ inline void pick(__ubuf__ int32_t* out, __ubuf__ int32_t* ones,
                             __ubuf__ int32_t* unwritten, int32_t way, bool is_good) {
  const vector_bool all = asc_create_mask_b32(PAT_ALL);
  vector_int32_t good, bad, result;
  vector_uint32_t index;
  asc_duplicate_scalar(index, 3);
  // The one that is not used comes last.
  if (!is_good) asc_loadalign(bad, unwritten);
  asc_loadalign(good, ones);
  if (is_good) asc_loadalign(bad, unwritten);
  vector_int32_t& chosen = is_good ? good : bad;
  if (way == 0) return asc_storealign(out, chosen, all);
  if (way == 1) result = same(chosen);
  if (way == 2) result = vector_int32_t(vector_uint32_t(chosen));
  if (way == 3) asc_max(result, chosen, good, all);
  if (way == 4) asc_gather(result, chosen, index);
  if (way == 5) asc_gather(result, is_good ? ones : unwritten, index, all);
  if (way == 6 && is_good) asc_duplicate_scalar(result, -1);
  if (way == 7) {
    vector_int32_t many[40];
    for (int32_t i = 0; i < 40; ++i) asc_add_scalar(many[i], chosen, i, all);
    result = many[0];
  }
  asc_storealign(out, result, all);
}

__global__ __vector__ void kernel(__gm__ int32_t* x, __gm__ int32_t* y, int32_t way, bool is_good) {
  __ubuf__ int32_t out[64], ones[64], unwritten[64];
  asc_copy_gm2ub_sync(ones, x, 256);
  asc_vf_call<pick>(out, ones, unwritten, way, is_good);
  asc_sync();
  asc_copy_ub2gm_sync(y, out, 256);
}
"""


@pytest.mark.emulator
@pytest.mark.parametrize("way", range(8))
def test_registers_with_the_same_bytes_are_told_apart(way):
    kernel = pg.compile_source(SOURCE).kernel("kernel")

    def run(is_good):
        kernel(pg.asarray(np.full(64, -1, "i4")), y := pg.zeros(64, "i4"), way, is_good, blocks=1)
        return y.numpy().tolist()

    with pg.check():
        assert run(is_good=True) == [-1] * 64
    with finds("uninitialized-read") as found:
        run(is_good=False)
    assert "64 of 64 never written" in found[0].message
