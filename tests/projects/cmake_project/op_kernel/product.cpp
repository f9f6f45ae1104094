#include "lib/matmul_intf.h"

extern "C" __global__ __aicore__ void product(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR) {
  AscendC::MmadParams parameters;
}
