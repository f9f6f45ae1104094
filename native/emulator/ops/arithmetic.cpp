#include "ops/arithmetic.h"

#include <cstring>

#include "ops/rules.h"
#include "pyacl/half.h"

namespace emu {
namespace {

using Half = pyacl::narrow::Float<pyacl::narrow::Half>;
using BFloat16 = pyacl::narrow::Float<pyacl::narrow::BFloat16>;

// Device memory can hold any byte where a bool is expected.
enum class Bool : uint8_t {};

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
    case ACL_INT32:
      return visit(int32_t{});
    case ACL_INT64:
      return visit(int64_t{});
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

template <class To, class From>
To cast(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_same_v<From, Bool>) {
    return cast<To>(uint8_t{value != Bool{}});
  } else if constexpr (kIsNarrow<From>) {
    return cast<To>(float(value));
  } else if constexpr (kKind<To> == Kind::kComplex && kKind<From> != Kind::kComplex) {
    return To(typename To::value_type(value));
  } else {
    return To(value);
  }
}

template <class From, class To>
void convert(const void* from, int64_t from_step, void* to, int64_t to_step, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<To*>(to)[i * to_step] = cast<To>(static_cast<const From*>(from)[i * from_step]);
  }
}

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
  if (is_one_of(dtype, {ACL_UINT16, ACL_UINT32, ACL_UINT64})) return Kind::kInteger;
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
  if (is_one_of(scalar.dtype, {ACL_UINT16, ACL_UINT32, ACL_UINT64})) {
    std::memcpy(&number.integer, scalar.value, item_size(scalar.dtype));  // Little-endian.
    number.floating = double(uint64_t(number.integer));
    return number;
  }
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

Conversion conversion(aclDataType from, aclDataType to) {
  return with_type(from, [&](auto source) {
    return with_type(to, [](auto target) -> Conversion {
      using From = decltype(source);
      using To = decltype(target);
      if constexpr (kKind<From> <= kKind<To>) {
        return convert<From, To>;
      } else {
        return nullptr;
      }
    });
  });
}

Arithmetic absolute_value(aclDataType dtype) {
  return with_type(dtype,
                   [](auto value) -> Arithmetic { return take_magnitudes<decltype(value)>; });
}

Arithmetic scaled_sum(aclDataType dtype) {
  return with_type(dtype, [](auto value) -> Arithmetic { return add<decltype(value)>; });
}

}  // namespace emu
