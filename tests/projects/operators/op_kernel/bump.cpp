#include "kernel_operator.h"
#include "tiling.h"

extern "C" __global__ __aicore__ void bump(GM_ADDR x, GM_ADDR by, GM_ADDR out, GM_ADDR workspace,
                                           GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Counts);
  GET_TILING_DATA(counts, tiling);
  for (int64_t i = 0; i < counts.length; ++i)
    ((__gm__ int32_t*)out)[i] = ((__gm__ int32_t*)x)[i] + *(__gm__ int32_t*)by;
}
