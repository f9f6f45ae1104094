#include "kernel_operator.h"
#include "tiling.h"

#ifndef OFFSET
#define OFFSET 0
#endif

extern "C" __global__ __aicore__ void flip(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR first,
                                           GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Counts);
  GET_TILING_DATA(counts, tiling);
  const auto* in = (__gm__ DTYPE_X*)x;
  if (TILING_KEY_IS(1)) {
    *(__gm__ DTYPE_X*)first = in[0];
    for (int64_t i = 0; i < counts.length; ++i) {
      const float added = counts.other ? ((__gm__ DTYPE_X*)bias)[i] : 0;
      ((__gm__ DTYPE_Y*)y)[i] = counts.scale * in[counts.length - 1 - i] + added + OFFSET;
    }
  }
}
