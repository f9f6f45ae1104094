#include "kernel_operator.h"
#include "tiling.h"

extern "C" __global__ __aicore__ void total(GM_ADDR xs, GM_ADDR y, GM_ADDR workspace,
                                            GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Counts);
  GET_TILING_DATA(counts, tiling);
  AscendC::ListTensorDesc list(xs);
  for (int64_t i = 0; i < counts.length; ++i) {
    float sum = 0;
    for (uint32_t n = 0; n < list.GetSize(); ++n) sum += list.GetDataPtr<float>(n)[i];
    ((__gm__ float*)y)[i] = sum;
  }
}
