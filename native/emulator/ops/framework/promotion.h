// The type in which operands of different dtypes meet, and scalars as numbers.
#pragma once

#include <complex>
#include <cstring>

#include "ops/framework/descriptors.h"
#include "ops/framework/element_types.h"

namespace emu {

Kind kind_of(aclDataType dtype);
inline bool can_cast(aclDataType from, aclDataType to) { return kind_of(from) <= kind_of(to); }
// The smallest type of the later kind that holds both. Integers do not widen a float. It refuses
// uint16, uint32 and uint64 beside any other real type.
aclDataType promote(aclDataType a, aclDataType b);

// The same where `weak` is the dtype of a 0-d tensor or a scalar, which counts only by its kind.
aclDataType promote_weakly(aclDataType strong, aclDataType weak);
// On the 950 a scalar is at most float32 or complex64.
aclDataType promote_on_950(aclDataType tensor, aclDataType scalar);

using Scalar = Descriptor<aclScalar>;

// Room for a value of any dtype.
struct Element {
  alignas(16) std::byte bytes[16];
};

template <class T>
Scalar scalar_of(aclDataType dtype, T value) {
  Scalar scalar{dtype, {}};
  std::memcpy(scalar.value, &value, sizeof value);
  return scalar;
}

// Refuses a dtype that is no number.
Scalar scalar_in(const aclScalar* handle, const char* name);
Element cast_scalar(const Scalar& scalar, aclDataType dtype);
// Adds it to a key of the executor cache.
void add_to_key(std::vector<int64_t>& attributes, const Scalar& scalar);

// A scalar, ready for integers and for floats.
struct Number {
  template <class T>
  T as() const {
    return kKind<T> <= Kind::kInteger ? cast<T>(integer) : cast<T>(floating);
  }

  int64_t integer = 0;
  std::complex<double> floating;
};

// Refuses a dtype that is no number.
Number number_in(const Descriptor<aclScalar>& scalar, const char* name);
// Its value after a cast.
Number number_as(const Scalar& scalar, aclDataType dtype);

}  // namespace emu
