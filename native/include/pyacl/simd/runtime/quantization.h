// Quantisation and its inverses in the high-level API.
#pragma once

#include "pyacl/simd/runtime/advanced.h"

namespace pyacl::simd {

// Which elements share a scale and an offset. The first four are the values of the policies.
enum class Sharing : uint8_t { kPerTensor, kPerChannel, kPerToken, kPerGroup };

struct QuantCall {
  Op op;
  TmpBuffer tmp;
  Argument dst, src, scale, offset;
};

struct QuantShape {
  Sharing sharing;
  uint32_t m, n;
  uint32_t count;  // How many of the elements to do, row after row.
  uint32_t group_size = 0;
  int32_t k_dim = 1;  // The axis along which a group lies.
  RoundMode mode = RoundMode::CAST_RINT;
};

// The forms with a policy, which only dav-3510 has.
void quantize_by_policy(const QuantCall& call, const QuantShape& shape);

// The forms of every chip. `channels` and `offsets` count those that are tensors.
void ascend_quant(const QuantCall& call, uint32_t channels, uint32_t offsets, uint32_t count);
// The scales are `height` by `width`, and the source `k` by something, or the other way round.
void ascend_antiquant(const QuantCall& call, uint32_t size, uint32_t k, bool is_transposed,
                      uint32_t height, uint32_t width);
// Does the first `columns` of each row.
void ascend_dequant(const QuantCall& call, uint32_t m, uint32_t n, uint32_t columns,
                    bool splits_row);
// The older form, with rows as long as the scales.
void ascend_dequant(const QuantCall& call, uint32_t size, uint32_t scales, uint32_t count);

// The combinations of types in the reference's tables. Those of the source are in the table's rows.

constexpr int kHalves = kHalf | kBFloat16;
constexpr int kQuantizedBytes = kInt8 | kHiFloat8 | kE4M3 | kE5M2;

constexpr bool takes_shared(Type narrow, Sharing sharing) {
  return narrow &
         (sharing == Sharing::kPerGroup ? kQuantizedBytes | kFloat4Pairs : kQuantizedBytes);
}

constexpr bool can_quantize(Type dst, Type src, Type scale, Sharing sharing) {
  return takes_shared(dst, sharing) && (scale == src || scale == kFloat);
}

constexpr bool can_antiquantize(Type dst, Type src, Type scale, Sharing sharing) {
  if (!takes_shared(src, sharing)) return false;
  if (src & kFloat4Pairs) return scale == kE8M0 && (dst & kHalves);
  if (sharing < Sharing::kPerToken) return scale == dst && (dst & kHalves);
  return (scale == dst || scale == kFloat) && (dst & (kHalves | kFloat));
}

constexpr bool can_dequantize(Type dst, Type src, Type scale, Sharing sharing) {
  if (sharing >= Sharing::kPerToken) {
    return (scale == dst || scale == kFloat) && (dst & (kHalves | kFloat));
  }
  if (dst == kHalf) return src == kInt32 && scale == kUint64 && sharing == Sharing::kPerChannel;
  return src == kInt32 && (dst & (kBFloat16 | kFloat)) && (scale & (kBFloat16 | kFloat));
}

}  // namespace pyacl::simd
