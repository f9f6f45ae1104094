#include "calls_tiling.h"
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void positives(GM_ADDR x, GM_ADDR values, GM_ADDR marks,
                                                GM_ADDR shapes, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(StridedTiling);
  GET_TILING_DATA(data, tiling);
  uint64_t found = 0;
  for (int64_t i = 0; i < data.count; ++i) {
    const float value = ((__gm__ float*)x)[i * data.stride];
    if (value != value) return;  // So that a test can have the shape left out.
    if (value <= 0) continue;
    ((__gm__ float*)values)[found++] = value;
    ((__gm__ int16_t*)marks)[i] = 1;
  }
  ((__gm__ uint64_t*)shapes)[0] = 0x80000000 | 1;
  ((__gm__ uint64_t*)shapes)[1] = found;
}
