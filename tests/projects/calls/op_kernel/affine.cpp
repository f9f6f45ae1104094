#include "calls_tiling.h"
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void affine(GM_ADDR x, GM_ADDR bias, GM_ADDR scale, GM_ADDR shifts,
                                             GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(AffineTiling);
  GET_TILING_DATA(data, tiling);
  if (TILING_KEY_IS(1)) {
    __gm__ float* staged = (__gm__ float*)(data.stages ? AscendC::GetUserWorkspace(workspace) : y);
    for (int64_t i = 0; i < data.count; ++i) {
      staged[i] = ((__gm__ float*)x)[i] * *(__gm__ float*)scale + data.shift;
      if (bias) staged[i] += ((__gm__ float*)bias)[i];
    }
    for (int64_t i = 0; data.stages && i < data.count; ++i) {
      ((__gm__ float*)y)[i] = ((__gm__ float*)workspace)[i];
    }
  }
}
