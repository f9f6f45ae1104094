#include "kernel_operator.h"
#include "scale_tiling.h"

static_assert(sizeof NAME == sizeof "it's $(x) a b");

extern "C" __global__ __aicore__ void scale(GM_ADDR out, ScaleTiling tiling) {
  ((__gm__ int32_t*)out)[tiling.at] = tiling.value * FACTOR;
}

namespace mine {
template <class T, int kOffset>
__global__ __aicore__ void shift(__gm__ T* out, ScaleTiling tiling) {
  out[tiling.at] = tiling.value + kOffset;
}
}  // namespace mine

void scale_do(void* stream, uint8_t* out, ScaleTiling* tiling) {
  scale<<<1, nullptr, stream>>>(out, tiling);
}

void unused(int32_t* out) { mine::shift<int32_t, 100><<<1, nullptr, nullptr>>>(out, {}); }
