#include "calls_tiling.h"
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void scale_all(GM_ADDR xs, GM_ADDR factors, GM_ADDR results,
                                                GM_ADDR olds, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(ListTiling);
  GET_TILING_DATA(data, tiling);
  AscendC::ListTensorDesc inputs(xs), outputs(results), copies(olds);
  if (inputs.GetSize() != data.members) return;
  for (uint32_t member = 0; member < data.members; ++member) {
    uint64_t shape[8];
    AscendC::TensorDesc<float> input;
    input.SetShapeAddr(shape);
    inputs.GetDesc(input, member);
    uint64_t count = 1;
    for (uint32_t axis = 0; axis < input.GetDim(); ++axis) count *= input.GetShape(axis);
    for (uint64_t i = 0; i < count; ++i) {
      const float old = input.GetDataPtr()[i];
      copies.GetDataPtr<float>(member)[i] = old;
      outputs.GetDataPtr<float>(member)[i] = old * ((__gm__ float*)factors)[member];
    }
  }
}
