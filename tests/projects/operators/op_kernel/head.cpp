#include "kernel_operator.h"
#include "tiling.h"

extern "C" __global__ __aicore__ void head(GM_ADDR x, GM_ADDR lengths, GM_ADDR y, GM_ADDR workspace,
                                           GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Counts);
  GET_TILING_DATA(counts, tiling);
  for (int64_t i = 0; i < counts.length; ++i) ((__gm__ float*)y)[i] = ((__gm__ float*)x)[i];
}
