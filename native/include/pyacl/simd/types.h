// Element types, operations, and which of them go together on each architecture.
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
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8) {
    return Type((std::is_signed_v<T> ? kInt8 : kUint8) * sizeof(T));
  }
  if (std::is_same_v<T, half>) return kHalf;
  if (std::is_same_v<T, bfloat16_t>) return kBFloat16;
  return std::is_same_v<T, float> ? kFloat : kOther;
}

enum class Op : uint8_t {
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMax,
  kMin,
  kAbs,
  kRelu,
  kExp,
  kLn,
  kSqrt,
  kRsqrt,
  kReciprocal,
  kDuplicate,
};

constexpr bool is_binary(Op op) { return op <= Op::kMin; }

constexpr bool supports(int arch, Op op, Type type) {
  constexpr int kFloats = kHalf | kFloat, kSigned = kInt8 | kInt16 | kInt32 | kInt64;
  switch (op) {
    case Op::kAdd:
    case Op::kSub:
    case Op::kMul:
    case Op::kMax:
    case Op::kMin:
      return type & (arch == 3510 ? ~0 : kFloats | kInt16 | kInt32);
    case Op::kAbs:
      return type & (arch == 3510 ? kFloats | kSigned : kFloats);
    case Op::kRelu:
      return type & (kFloats | kInt32);
    case Op::kDuplicate:
      return type & (arch == 3510 ? ~0 : ~(kInt8 | kUint8 | kInt64 | kUint64));
    default:
      return type & kFloats;
  }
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
