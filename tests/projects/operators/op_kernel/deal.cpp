#include "kernel_operator.h"
#include "tiling.h"

extern "C" __global__ __aicore__ void deal(GM_ADDR x, GM_ADDR ys, GM_ADDR workspace,
                                           GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Counts);
  GET_TILING_DATA(counts, tiling);
  AscendC::ListTensorDesc list(ys);
  for (int64_t i = 0; i < counts.length; ++i) {
    list.GetDataPtr<float>(i % counts.other)[i / counts.other] = ((__gm__ float*)x)[i];
  }
}
