// The C++ type behind each dtype that operators compute with, and how a device casts one value.
#pragma once

#include <array>
#include <cmath>
#include <complex>
#include <limits>

#include "ops/framework/rules.h"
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

// Only the table's types have a kind.
template <class T>
struct KindOf;
#define NUMBER(dtype, name, Type, kind)                            \
  template <>                                                      \
  struct KindOf<Type> : std::integral_constant<Kind, Kind::kind> { \
    static constexpr aclDataType kDtype = dtype;                   \
  };
EMU_DTYPES(NUMBER, EMU_SKIP_DTYPE, EMU_SKIP_DTYPE)
#undef NUMBER

template <class T>
constexpr Kind kKind = KindOf<T>::value;
template <class T>
constexpr aclDataType kDtypeOf = KindOf<T>::kDtype;

// Calls `visit` with a value of the type that `dtype` names.
template <class Visit>
auto with_type(aclDataType dtype, Visit visit) {
#define NUMBER(dtype, name, Type, kind) \
  case dtype:                           \
    return visit(Type{});
#define OTHER(dtype, ...) \
  case dtype:             \
    break;
#define UNSIZED(dtype) OTHER(dtype, )
  switch (dtype) { EMU_DTYPES(NUMBER, OTHER, UNSIZED) }
#undef NUMBER
#undef OTHER
#undef UNSIZED
  refuse("there is no arithmetic on ", dtype_name(dtype));
}

// The same with a type of that many bytes, for work that only moves elements.
template <class Visit>
auto with_word(size_t bytes, Visit visit) {
  if (bytes == 1) return visit(uint8_t{});
  if (bytes == 2) return visit(uint16_t{});
  if (bytes == 4) return visit(uint32_t{});
  return bytes == 8 ? visit(uint64_t{}) : visit(std::array<uint64_t, 2>{});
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
