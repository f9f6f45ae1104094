// The C++ type behind each dtype that operators compute with, and how a device casts one value.
#pragma once

#include <cmath>
#include <complex>
#include <limits>

#include "ops/rules.h"
#include "pyacl/half.h"

namespace emu {

using Half = pyacl::narrow::Float<pyacl::narrow::Half>;
using BFloat16 = pyacl::narrow::Float<pyacl::narrow::BFloat16>;

// Device memory can hold any byte where a bool is expected.
enum class Bool : uint8_t {};

// Arithmetic promotes a value to any later kind, and to no earlier one.
enum class Kind { kBool, kInteger, kFloat, kComplex };

template <class T>
constexpr bool kIsNarrow = std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;

template <class T>
constexpr Kind kKind = std::is_same_v<T, Bool>                       ? Kind::kBool
                       : std::is_integral_v<T>                       ? Kind::kInteger
                       : std::is_floating_point_v<T> || kIsNarrow<T> ? Kind::kFloat
                                                                     : Kind::kComplex;

// Calls `visit` with a value of the type that `dtype` names.
template <class Visit>
auto with_type(aclDataType dtype, Visit visit) {
  switch (dtype) {
    case ACL_BOOL:
      return visit(Bool{});
    case ACL_INT8:
      return visit(int8_t{});
    case ACL_UINT8:
      return visit(uint8_t{});
    case ACL_INT16:
      return visit(int16_t{});
    case ACL_UINT16:
      return visit(uint16_t{});
    case ACL_INT32:
      return visit(int32_t{});
    case ACL_UINT32:
      return visit(uint32_t{});
    case ACL_INT64:
      return visit(int64_t{});
    case ACL_UINT64:
      return visit(uint64_t{});
    case ACL_FLOAT16:
      return visit(Half{});
    case ACL_BF16:
      return visit(BFloat16{});
    case ACL_FLOAT:
      return visit(float{});
    case ACL_DOUBLE:
      return visit(double{});
    case ACL_COMPLEX64:
      return visit(std::complex<float>{});
    case ACL_COMPLEX128:
      return visit(std::complex<double>{});
    default:
      refuse("there is no arithmetic on ", dtype_name(dtype));
  }
}

// Rounds towards zero and saturates. NaN gives 0.
template <class Integer, class Real>
Integer truncated(Real value) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(value)) return 0;
  if (value <= Real(Limits::min())) return Limits::min();
  return value >= Real(Limits::max()) ? Limits::max() : Integer(value);
}

// On its way to a short integer a float saturates at this wider one, and then wraps.
template <class T>
using SaturatesAt =
    std::conditional_t<sizeof(T) >= 4, T,
                       std::conditional_t<std::is_signed_v<T>, int32_t,
                                          std::conditional_t<sizeof(T) == 1, int64_t, uint32_t>>>;

template <class To, class From>
To cast(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_same_v<From, Bool>) {
    return cast<To>(uint8_t{value != Bool{}});
  } else if constexpr (kIsNarrow<From>) {
    return cast<To>(float(value));
  } else if constexpr (std::is_same_v<To, Bool>) {
    return Bool(value != From{});
  } else if constexpr (kKind<From> == Kind::kComplex && kKind<To> != Kind::kComplex) {
    return cast<To>(value.real());
  } else if constexpr (kKind<To> == Kind::kComplex && kKind<From> != Kind::kComplex) {
    return To(typename To::value_type(value));
  } else if constexpr (kKind<From> == Kind::kFloat && kKind<To> == Kind::kInteger) {
    return To(truncated<SaturatesAt<To>>(value));
  } else if constexpr (kIsNarrow<To>) {
    return To(float(value));  // A device rounds twice too.
  } else {
    return To(value);
  }
}

}  // namespace emu
