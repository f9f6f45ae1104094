// The rows of the instruction table for conversions, comparisons and selection.
#pragma once

#include "pyacl/simd/types.h"

namespace pyacl::simd {

constexpr int kCastSources = kFloats | kBFloat16 | kSigned | kUint8;

}  // namespace pyacl::simd

// clang-format off
#define PYACL_CONVERSIONS(ROW) \
  ROW(Cast, Other, \
      as(Cast, kCastSources, kCastSources), none, \
      none, none, \
      kNumbers, Pipe::kVector, {0, 0})
// clang-format on
