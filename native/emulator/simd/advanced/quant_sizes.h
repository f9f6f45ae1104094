// The temporary buffers of quantisation, for kernels and for the host.
#pragma once

#include <algorithm>

#include "simd/advanced/sizes.h"

namespace pyacl::simd {

inline TmpSize quant_tmp_size(uint32_t count) {
  return {512, align_up(std::max(2 * count, 512u), kBlockBytes)};
}

inline TmpSize dequant_tmp_size(uint32_t m, uint32_t n) {
  return {4 * (72 + 2 * n), 4 * (72 + (m + 1) * n)};
}

// The source has `rows` rows and `count` elements.
inline TmpSize antiquant_tmp_size(uint32_t rows, uint32_t count, uint32_t scales,
                                  bool is_transposed, bool from_fp4, bool to_half) {
  if (from_fp4) {
    const uint32_t bytes = is_transposed ? 2 * align_up(scales, 32) : 0;
    return {bytes, bytes};
  }
  if (to_half) return {};
  if (scales == 1) return {1024, 4 * count};
  const uint32_t bytes = 4 * (is_transposed ? 80 * scales : 2 * scales + 64 * rows);
  return {bytes, bytes};
}

}  // namespace pyacl::simd
