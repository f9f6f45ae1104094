// The type in which operands of different dtypes meet, and scalars as numbers.
#pragma once

#include <complex>

#include "ops/framework/descriptors.h"
#include "ops/framework/element_types.h"

namespace emu {

Kind kind_of(aclDataType dtype);
inline bool can_cast(aclDataType from, aclDataType to) { return kind_of(from) <= kind_of(to); }
// The smallest type of the later kind that holds both. Integers do not widen a float. It refuses
// uint16, uint32 and uint64 beside any other real type.
aclDataType promote(aclDataType a, aclDataType b);

// A scalar, ready for integers and for floats.
struct Number {
  int64_t integer = 0;
  std::complex<double> floating;
};

// Refuses a dtype that is no number.
Number number_in(const Descriptor<aclScalar>& scalar, const char* name);

}  // namespace emu
