// The rows of the instruction table for conversions, comparisons and selection.
#pragma once

#include "pyacl/simd/types.h"

namespace pyacl::simd {

// cast_modes() has the targets of each source.
constexpr int kCastSources = kFloats | kBFloat16 | kSigned | kUint8 | kInt4;
constexpr int kSignedFloat8s = kFloat8s & ~kE8M0;
constexpr int kCastSourcesOn3510 = (kNumbers & ~kUint64) | kSignedFloat8s | kFloat4Pairs;
constexpr int kNumbersTo32Bits = kNumbers & ~k64Bit;

}  // namespace pyacl::simd

// clang-format off
#define PYACL_CONVERSIONS(ROW) \
  ROW(Cast, Other, \
      as(Cast, kCastSources, kCastSourcesOn3510 | kInt4 | kDouble | kComplex), as(asc_SRC2DST, kCastSources, 0), \
      as(Cast, 0, kCastSourcesOn3510 | kInt4Pair | kE8M0), as(asc_SRC2DST, 0, kCastSourcesOn3510 | kInt4Pair), \
      kDouble | kComplex, Pipe::kVector, {0, 0}) \
  ROW(Truncate, Other, \
      as(Truncate, 0, kFloats | kBFloat16), none, \
      as(Truncate, 0, kFloats | kBFloat16), as(asc_trunc, 0, kFloats | kBFloat16), \
      kNumbers, Pipe::kVector, {0, 0}) \
  ROW(CastDequant, Other, \
      as(CastDequant, kInt16 | kInt32, kInt16 | kInt32), as(asc_deq_SRC2DST, kInt16 | kInt32, 0), \
      none, none, \
      0, Pipe::kVector, {0, 0}) \
  ROW(Compare, Other, \
      as(Compare, kFloats | kInt32, kNumbers | kDouble), as(asc_eq, kFloats | kInt32, 0), \
      as(Compare, 0, kNumbers), as(asc_eq, 0, kNumbersTo32Bits), \
      k8Bit | k64Bit | kDouble, Pipe::kVector, {0, 0}) \
  ROW(Compares, Other, \
      as(Compares, kFloats | kInt32, kNumbers | kDouble), as(asc_eq_scalar, kFloats | kInt32, 0), \
      as(Compares, 0, kNumbers), as(asc_eq_scalar, 0, kNumbersTo32Bits), \
      k8Bit | k64Bit | kDouble, Pipe::kVector, {0, 0}) \
  ROW(Select, Other, \
      as(Select, kFloats, kNumbers | kComplex), as(asc_select, kFloats, 0), \
      as(Select, 0, kNumbers | kBool), as(asc_select, 0, kNumbersTo32Bits | kSignedFloat8s), \
      k8Bit | k64Bit | kComplex, Pipe::kVector, {0, 0}) \
  ROW(GatherMask, Other, \
      as(GatherMask, kNumbersTo32Bits & ~k8Bit, kNumbersTo32Bits), as(asc_reduce, kUint16 | kUint32, 0), \
      none, none, \
      0, Pipe::kVector, {0, 0})
// clang-format on
