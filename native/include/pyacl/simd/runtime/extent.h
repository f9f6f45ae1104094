// How much of its operands an instruction takes: the first `count` elements, or some repeats.
#pragma once

#include "pyacl/simd/runtime/mask.h"

namespace pyacl::simd {

// Only for use as a parameter, because it refers to the caller's Repeats.
struct Extent {
  Extent(uint32_t elements) : count(elements) {}
  Extent(const Repeats& given) : repeats(&given) {}

  uint32_t count = 0;
  const Repeats* repeats = nullptr;
};

}  // namespace pyacl::simd
