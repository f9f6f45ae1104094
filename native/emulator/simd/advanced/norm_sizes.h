// The temporary buffers of the normalisations, for kernels and for the host.
#pragma once

#include <algorithm>

#include "simd/advanced/sizes.h"

namespace pyacl::simd {

// `length` counts the padding too, and `size` is that of an element.
struct NormShape {
  uint32_t rows, length, size;
};

inline uint32_t float_bytes(uint32_t count) { return align_up(count * 4, kBlockBytes); }

inline bool has_basic_block(NormShape x) {
  return x.length % 64 == 0 && x.length < 2048 && x.rows % 8 == 0;
}

// A source of floats can stand in for one of three buffers.
inline uint32_t norm_buffers(uint32_t size, bool reuses_source) {
  return reuses_source && size == 4 ? 2 : 3;
}

// Also for DeepNorm, and for GroupNorm with a group as a row.
inline TmpSize layer_norm_tmp_size(NormShape x, bool reuses_source) {
  const uint32_t buffers = norm_buffers(x.size, reuses_source),
                 statistics = 2 * float_bytes(x.rows);
  return {buffers * float_bytes(x.length) + statistics,
          buffers * float_bytes(x.rows * x.length) + statistics};
}

inline TmpSize rms_norm_tmp_size(NormShape x) {
  const uint32_t row = x.size == 2 ? 2 * x.length : x.length;
  return {4 * (row + 8), 4 * (x.rows * row + align_up(x.rows, kBlockBytes / x.size))};
}

inline TmpSize batch_norm_tmp_size(NormShape x, bool is_basic_block) {
  const uint32_t columns = is_basic_block ? 64 : kBlockBytes / x.size;
  return {3 * 4 * x.rows * columns + 2 * float_bytes(x.length),
          3 * float_bytes(x.rows * x.length) + 2 * float_bytes(x.length)};
}

inline TmpSize normalize_tmp_size(int arch, NormShape x, uint32_t weight_size) {
  if (arch == 3510) return {};
  const uint32_t row = float_bytes(x.length);
  return {std::max(float_bytes(x.rows), (weight_size == 4 ? 2 : 4) * row),
          2 * row * (1 + align_up(x.rows, 8))};
}

// For LayerNorm on [A, R].
inline TmpSize separate_norm_tmp_size(int arch, NormShape x, bool gives_rstd) {
  if (arch == 3510) {
    const uint32_t bytes =
        4 * (align_up((x.length + 63) / 64, 128) + x.rows * (gives_rstd ? 1 : 2));
    return {bytes, bytes};
  }
  const TmpSize rest = normalize_tmp_size(arch, x, x.size);
  return {rest.min + float_bytes(x.rows), rest.max + float_bytes(x.rows)};
}

inline uint32_t grad_buffers(uint32_t size, bool reuses_source) {
  return size == 2 ? 9 : reuses_source ? 4 : 6;
}

inline TmpSize grad_tmp_size(int arch, NormShape x, bool reuses_source) {
  if (arch == 3510) {
    const uint32_t bytes = reuses_source && x.size == 4 ? 0 : 2 * float_bytes(x.length);
    return {bytes, bytes};
  }
  const uint32_t row = grad_buffers(x.size, reuses_source) * x.length * x.size;
  return {row * std::min(x.rows, x.length), row * std::max(x.rows, x.length)};
}

inline TmpSize grad_beta_tmp_size(NormShape x) {
  const uint32_t row = (x.size == 2 ? 4 : 2) * x.length * 4;
  return {row, row * x.rows};
}

inline TmpSize welford_update_tmp_size(int arch, uint32_t count, uint32_t size,
                                       bool reuses_source) {
  const uint32_t least = arch == 3510 ? 0 : kVectorBytes * (size == 2 ? 3 : reuses_source ? 1 : 2);
  return {least, (count + 63) / 64 * least};
}

inline uint32_t power_of_two_in(uint32_t count) { return 1u << (31 - __builtin_clz(count | 1)); }

inline TmpSize welford_finalize_tmp_size(int arch, uint32_t count) {
  if (arch != 3510) return {1024, 8 * (64 + std::max(count, 64u))};
  const uint32_t bytes = 4 * (count + align_up(power_of_two_in(count) / 64, 128));
  return {bytes, bytes};
}

}  // namespace pyacl::simd
