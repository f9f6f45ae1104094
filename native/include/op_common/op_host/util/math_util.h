// Division, alignment and splitting for tiling functions.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "op_common/op_host/util/opbase_export.h"

namespace pyacl::op_common {
uint32_t murmur_hash(const void* data, uint32_t bytes, uint32_t seed) noexcept;
}

namespace Ops::Base {

// A division by zero gives the dividend, and an alignment to zero gives zero.
template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> FloorDiv(T x, T y) {
  return y ? T(x / y) : x;
}

template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> CeilDiv(T x, T y) {
  if (!y) return x;
  const bool truncated_down = x % y != 0 && (x > 0) == (y > 0);
  return T(x / y + truncated_down);
}

template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> FloorAlign(T x, T align) {
  return align ? T(x - x % align) : T(0);
}

// Saturates at the type's greatest value.
template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> CeilAlign(T x, T align) {
  if (!align) return 0;
  constexpr T most = std::numeric_limits<T>::max();
  const T steps = Base::CeilDiv(x, align);
  return steps <= most / align ? T(steps * align) : most;
}

// As on CANN, an infinity equals every number of its sign.
template <typename T>
std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T a, T b) {
  if (std::isunordered(a, b)) return false;
  if (std::isfinite(a) && std::isfinite(b)) {
    return std::abs(a - b) <= std::numeric_limits<T>::epsilon();
  }
  return std::signbit(a) == std::signbit(b);
}

// The greatest power of two that is not above `n`, and 1 for 0.
inline uint64_t LastPow2(uint64_t n) { return uint64_t{1} << (63 - __builtin_clzll(n | 1)); }

inline uint32_t MurmurHash(const void* src, uint32_t srcLen, uint32_t seed = 271828) {
  return pyacl::op_common::murmur_hash(src, srcLen, seed);
}

// `splitCount` pieces, of which the last has `splitTailFactor` elements.
struct SplitResult {
  int32_t splitCount = 0;
  int64_t splitFactor = 0;
  int64_t splitTailFactor = 0;
};

inline bool SplitIntoEqualByParts(int64_t splitLen, int32_t parts, SplitResult& splitResult) {
  if (splitLen < 1 || parts < 1) return false;
  const int64_t length = CeilDiv<int64_t>(splitLen, parts), count = CeilDiv(splitLen, length);
  splitResult = {int32_t(count), length, splitLen - (count - 1) * length};
  return true;
}

// A lone piece is all tail: its `splitFactor` is 0.
inline bool SplitIntoEqualByFactor(int64_t splitLen, int32_t factor, SplitResult& splitResult) {
  if (splitLen < 1 || factor < 1) return false;
  const int64_t count = CeilDiv<int64_t>(splitLen, factor);
  splitResult = {int32_t(count), count > 1 ? factor : 0, splitLen - (count - 1) * factor};
  return true;
}

}  // namespace Ops::Base
