// Element types, and the conversions between them on each architecture.
#pragma once

#include "pyacl/half.h"

namespace pyacl::simd {

constexpr uint32_t kBlockBytes = 32;
// One repeat on dav-2201, one register on dav-3510.
constexpr uint32_t kVectorBytes = 256;

// One bit each, so that a list of types is their sum.
enum Type : uint16_t {
  kOther = 0,
  kInt8 = 1 << 0,
  kInt16 = 1 << 1,
  kInt32 = 1 << 2,
  kInt64 = 1 << 3,
  kUint8 = 1 << 4,
  kUint16 = 1 << 5,
  kUint32 = 1 << 6,
  kUint64 = 1 << 7,
  kHalf = 1 << 8,
  kBFloat16 = 1 << 9,
  kFloat = 1 << 10,
};

template <class T>
constexpr Type type_of() {
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    constexpr bool kIsSigned = std::is_signed_v<T>;
    if (sizeof(T) == 1) return kIsSigned ? kInt8 : kUint8;
    if (sizeof(T) == 2) return kIsSigned ? kInt16 : kUint16;
    if (sizeof(T) == 4) return kIsSigned ? kInt32 : kUint32;
    if (sizeof(T) == 8) return kIsSigned ? kInt64 : kUint64;
  }
  if (std::is_same_v<T, half>) return kHalf;
  if (std::is_same_v<T, bfloat16_t>) return kBFloat16;
  return std::is_same_v<T, float> ? kFloat : kOther;
}

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
};

// One bit for each RoundMode that the pair allows.
constexpr int cast_modes(int arch, Type from, Type to) {
  constexpr int kNone = 1, kRounded = 0b111110, kOdd = 64;
  const int none_on_2201 = arch == 2201 ? kNone : 0;
  const auto is = [&](int sources, int targets) { return (from & sources) && (to & targets); };
  if (is(kHalf | kBFloat16 | kInt16, kFloat) || is(kInt8 | kUint8, kHalf) ||
      is(kInt32, kInt16 | kInt64) || is(kInt64, kInt32)) {
    return kNone;
  }
  if (is(kFloat, kHalf)) return kNone | kRounded | kOdd;
  if (is(kInt32, kFloat) || is(kHalf, kInt8)) return none_on_2201 | kRounded;
  if (is(kFloat, kBFloat16 | kInt16 | kInt32 | kInt64 | kFloat) || is(kInt64, kFloat) ||
      is(kInt16, kHalf) || is(kHalf, kUint8 | kInt16 | kInt32) || is(kBFloat16, kInt32)) {
    return kRounded;
  }
  return 0;
}

// Keeps a scalar parameter out of template deduction, so that it converts to the element type.
template <class T>
using Scalar = std::enable_if_t<true, T>;

}  // namespace pyacl::simd
