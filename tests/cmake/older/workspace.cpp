#include "kernel_operator.h"

__global__ __aicore__ void split(__gm__ int32_t* out, GM_ADDR workspace, int32_t at) {
  out[at] = workspace > GetSysWorkSpacePtr() && GetSysWorkSpacePtr() == (GM_ADDR)out;
}
