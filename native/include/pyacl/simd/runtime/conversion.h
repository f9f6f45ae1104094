// Conversions between element types.
#pragma once

#include "pyacl/simd/runtime/extent.h"
#include "pyacl/simd/runtime/registers.h"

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

// One bit for each RoundMode with which Cast converts tensors of this pair.
constexpr int cast_modes(int arch, Type from, Type to) {
  constexpr int kNone = 1, kRint = 2, kRound = 16, kTrunc = 32, kOdd = 64, kHybrid = 128;
  constexpr int kRounded = 0b111110;
  const auto is = [&](int sources, int targets) { return (from & sources) && (to & targets); };
  if (is(kHalf | kBFloat16 | kInt16, kFloat) || is(k8Bit | kInt4, kHalf) ||
      is(kInt32, kInt16 | kInt64) || is(kInt64, kInt32)) {
    return kNone;
  }
  if (is(kFloat, kHalf) || is(kInt32, kHalf)) return kNone | kRounded | kOdd;
  if (is(kInt32, kFloat) || is(kInt16, kHalf) || is(kHalf, k8Bit | kInt4)) {
    return (arch == 2201 ? kNone : 0) | kRounded;
  }
  if (is(kFloat, kBFloat16 | kInt16 | kInt32 | kInt64 | kFloat) || is(kInt64, kFloat) ||
      is(kHalf, kInt16 | kInt32) || is(kBFloat16, kInt32)) {
    return kRounded;
  }
  if (arch == 2201) return 0;

  if (is(kInt4, kInt16 | kBFloat16) || is(kInt8, kInt16 | kInt32) || is(kUint8, kUint16) ||
      is(kUint8 | kInt16 | kUint16, kUint32) || is(kInt16, kInt4 | kInt32) ||
      is(kInt16 | kUint16 | kInt32 | kUint32, kUint8) || is(kInt32 | kUint32, kInt16 | kUint16) ||
      is(kFloat4Pairs, kBFloat16) || is(kHiFloat8, kFloats) || is(kE4M3 | kE5M2, kFloat) ||
      is(kComplex32, kComplex64)) {
    return kNone;
  }
  if (is(kHalf, kBFloat16) || is(kBFloat16, kHalf | kFloat4Pairs) || is(kInt64, kDouble) ||
      is(kDouble, kBFloat16 | kFloat) || is(kComplex64, kComplex64)) {
    return kRounded;
  }
  if (is(kComplex64, kComplex32)) return kNone | kRounded | kOdd;
  if (is(kFloats, kHiFloat8)) return kRound | kHybrid;
  if (is(kFloat, kE4M3 | kE5M2)) return kRint;
  return is(kDouble, kInt32 | kInt64) ? kTrunc : 0;
}

// The same for registers.
constexpr int register_cast_modes(Type from, Type to) {
  if ((from | to) == (kE8M0 | kBFloat16)) return 1;
  if (from == to || (from | to) & (kDouble | kComplex | kInt4) || (from == kInt32 && to == kHalf)) {
    return 0;
  }
  const Type source = from == kInt4Pair ? kInt4 : from, target = to == kInt4Pair ? kInt4 : to;
  return cast_modes(2201, source, target) | cast_modes(3510, source, target);
}

// Whether a cast of registers chooses between saturating and not.
constexpr bool has_saturation_choice(Type from, Type to) {
  if (to & (kIntegers | kInt4Pair)) {
    return bits_of(to) < bits_of(from) ||
           (from & (kFloats | kBFloat16) && !(from == kHalf && to == kInt32));
  }
  return to & (kHiFloat8 | kE4M3 | kE5M2) || (from == kFloat && to == kBFloat16) ||
         (from & (kFloat | kBFloat16) && to == kHalf);
}

struct RegisterCast {
  RoundMode mode;
  uint8_t part;    // Where the narrower element lies within the lane of the wider one.
  bool saturates;  // Unless the control register overrides it.
  bool merges = false;
};

void cast_register(RegisterOperand dst, RegisterOperand src, const MaskBits& mask,
                   RegisterCast how);
void round_register(RegisterOperand dst, RegisterOperand src, const MaskBits& mask, RoundMode mode);

struct CastOperands {
  const char* api;
  Type to;
  void* dst;
  Type from;
  const void* src;
};

void cast(const CastOperands& operands, RoundMode mode, Extent extent);
void truncate(const CastOperands& operands, RoundMode mode, uint32_t count);
// From int16_t, each block gives half a block, and may have a scale for each of its elements.
void cast_dequant(const CastOperands& operands, bool has_scale_table, bool to_upper_halves,
                  Extent extent);

constexpr int kDeqScales = kBlockBytes / sizeof(int16_t);

void set_deq_scale(half scale);
void set_deq_scale(float scale, int16_t offset, bool is_signed);
// Each array has kDeqScales elements.
void set_deq_scale(const char* api, void* table, const float* scales, const int16_t* offsets,
                   const bool* are_signed);

}  // namespace pyacl::simd
