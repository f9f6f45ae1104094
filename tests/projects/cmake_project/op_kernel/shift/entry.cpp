#include "kernel_operator.h"
#include "shift_tiling.h"

extern "C" __global__ __aicore__ void shift(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ShiftTiling);
  GET_TILING_DATA(data, tiling);
  for (int i = 0; i < data.count; ++i) {
    ((__gm__ int*)y)[i] = ((__gm__ int*)x)[i] * FACTOR + data.amount;
  }
}
