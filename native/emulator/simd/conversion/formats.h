// Converts one value of any element type, through a form that holds all of them exactly.
#pragma once

#include "pyacl/simd/runtime/conversion.h"

namespace pyacl::simd {

// The bits of `how.to` for those of `how.from`. Neither is complex.
uint64_t convert_bits(const Conversion& how, uint64_t bits);

}  // namespace pyacl::simd
