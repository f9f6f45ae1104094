// Type promotion and the arithmetic of aclnnAbs and aclnnAdd, on runs of elements.
#pragma once

#include <complex>

#include "ops/descriptors.h"
#include "ops/element_types.h"

namespace emu {

Kind kind_of(aclDataType dtype);
inline bool can_cast(aclDataType from, aclDataType to) { return kind_of(from) <= kind_of(to); }
// The smallest type of the later kind that holds both. Integers do not widen a float.
aclDataType promote(aclDataType a, aclDataType b);

// A scalar, ready for integers and for floats.
struct Number {
  int64_t integer = 0;
  std::complex<double> floating;
};

// Refuses a dtype that is no number.
Number number_in(const Descriptor<aclScalar>& scalar, const char* name);

// On dense runs. `out` may be an input.
using Arithmetic = void (*)(const void* self, const void* other, const Number& alpha, void* out,
                            int64_t count);
Arithmetic absolute_value(aclDataType dtype);
Arithmetic scaled_sum(aclDataType dtype);

}  // namespace emu
