#include "ops/arithmetic.h"

#include <cstring>

#include "ops/rules.h"

namespace emu {
namespace {

// Integers wrap, as on a device.
template <class T>
auto magnitude(T value) {
  if constexpr (kIsNarrow<T>) {
    return T::from_bits(value.bits & 0x7fff);
  } else if constexpr (kKind<T> >= Kind::kFloat) {
    return std::abs(value);
  } else if constexpr (std::is_signed_v<T>) {
    return value < 0 ? T(0 - uint64_t(value)) : value;
  } else {
    return value;
  }
}

template <class T>
void take_magnitudes(const void* self, const void*, const Number&, void* out, int64_t count) {
  const T* values = static_cast<const T*>(self);
  auto* results = static_cast<decltype(magnitude(T{}))*>(out);
  for (int64_t i = 0; i < count; ++i) results[i] = magnitude(values[i]);
}

template <class T>
auto adder(const Number& alpha) {
  if constexpr (std::is_same_v<T, Bool>) {
    return [on = alpha.integer != 0](T a, T b) { return Bool(a != T{} || (on && b != T{})); };
  } else if constexpr (std::is_integral_v<T>) {
    return [scale = uint64_t(alpha.integer)](T a, T b) { return T(a + scale * b); };
  } else if constexpr (kKind<T> == Kind::kFloat) {
    using Wide = std::conditional_t<kIsNarrow<T>, float, T>;
    return [scale = Wide(alpha.floating.real())](T a, T b) { return T(Wide(a) + scale * Wide(b)); };
  } else {
    // Multiplying by a complex 1 would turn an infinite part into NaN.
    return [scale = T(alpha.floating)](T a, T b) { return a + (scale == T(1) ? b : scale * b); };
  }
}

template <class T>
void add(const void* self, const void* other, const Number& alpha, void* out, int64_t count) {
  const auto sum = adder<T>(alpha);
  const T *a = static_cast<const T*>(self), *b = static_cast<const T*>(other);
  for (int64_t i = 0; i < count; ++i) static_cast<T*>(out)[i] = sum(a[i], b[i]);
}

}  // namespace

Kind kind_of(aclDataType dtype) {
  return with_type(dtype, [](auto value) { return kKind<decltype(value)>; });
}

aclDataType promote(aclDataType a, aclDataType b) {
  if (a == b) return a;
  if (kind_of(a) > kind_of(b)) std::swap(a, b);
  if (a == ACL_DOUBLE && b == ACL_COMPLEX64) return ACL_COMPLEX128;
  if (kind_of(a) != kind_of(b)) return b;
  if (item_size(a) != item_size(b)) return item_size(a) > item_size(b) ? a : b;
  return kind_of(a) == Kind::kInteger ? ACL_INT16 : ACL_FLOAT;
}

Number number_in(const Descriptor<aclScalar>& scalar, const char* name) {
  Number number;
  try {
    with_type(scalar.dtype, [&](auto value) {
      std::memcpy(static_cast<void*>(&value), scalar.value, sizeof value);
      if constexpr (kKind<decltype(value)> <= Kind::kInteger) number.integer = cast<int64_t>(value);
      number.floating = cast<std::complex<double>>(value);
    });
  } catch (const Error& error) {
    refuse(name, " cannot be used: ", error.text);
  }
  return number;
}

Arithmetic absolute_value(aclDataType dtype) {
  return with_type(dtype,
                   [](auto value) -> Arithmetic { return take_magnitudes<decltype(value)>; });
}

Arithmetic scaled_sum(aclDataType dtype) {
  return with_type(dtype, [](auto value) -> Arithmetic { return add<decltype(value)>; });
}

}  // namespace emu
