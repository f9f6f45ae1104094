// Conversions between element types.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simd/types.h"

namespace pyacl::simd {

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

void cast(Type to, void* dst, Type from, const void* src, RoundMode mode, int64_t count);

}  // namespace pyacl::simd
