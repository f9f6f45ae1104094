// Conversions between element types.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simd/types.h"

namespace pyacl::simd {

// What becomes of a value that the target type cannot hold. NaN gives the integer 0, and an
// infinity the lowest or highest integer, under each of them.
enum class Saturation : uint8_t {
  kOff,          // An integer keeps its low bits. A float is infinite, or NaN if it cannot be.
  kOn,           // The lowest or highest finite value, also for an infinity. NaN gives 0.
  kOnExceptNaN,  // The same, but NaN stays.
};

struct Conversion {
  Type to;
  Type from;
  RoundMode mode;  // CAST_NONE and UNKNOWN round as CAST_RINT does.
  Saturation saturation;
};

// Arithmetic only: these two announce no access, check no chip, and work outside kernels too.
// `count` is of values, so two for each byte of a 4-bit type. `dst` may be `src` if it is no wider.

// Rounds once, between any two types. A complex type goes only with a complex type.
void convert(Conversion how, void* dst, const void* src, size_t count);
// To whole numbers of the same type: half, bfloat16_t or float.
void round_to_whole(Type type, RoundMode mode, void* dst, const void* src, size_t count);

// One value. Of a pair in one byte, that is the low half.
template <class To, class From>
To convert(From value, RoundMode mode = RoundMode::CAST_RINT,
           Saturation saturation = type_of<To>() & (kIntegers | kInt4 | kInt4Pair)
                                       ? Saturation::kOn
                                       : Saturation::kOff) {
  To result{};
  convert({type_of<To>(), type_of<From>(), mode, saturation}, &result, &value, 1);
  return result;
}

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
