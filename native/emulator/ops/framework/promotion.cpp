#include "ops/framework/promotion.h"

#include <cstring>

#include "ops/framework/conversions.h"

namespace emu {

Kind kind_of(aclDataType dtype) {
  return with_type(dtype, [](auto value) { return kKind<decltype(value)>; });
}

aclDataType promote(aclDataType a, aclDataType b) {
  if (a == b) return a;
  if (kind_of(a) > kind_of(b)) std::swap(a, b);
  const Dtypes wide_unsigned = {ACL_UINT16, ACL_UINT32, ACL_UINT64};
  if ((is_one_of(a, wide_unsigned) || is_one_of(b, wide_unsigned)) &&
      kind_of(b) != Kind::kComplex) {
    refuse(dtype_name(a), " and ", dtype_name(b), " have no common dtype; cast one of them first");
  }
  if (is_one_of(a, {ACL_DOUBLE, ACL_UINT64}) && b == ACL_COMPLEX64) return ACL_COMPLEX128;
  if (kind_of(a) != kind_of(b)) return b;
  if (item_size(a) != item_size(b)) return item_size(a) > item_size(b) ? a : b;
  // Only int8 with uint8, and float16 with bfloat16, are left.
  return kind_of(a) == Kind::kInteger ? ACL_INT16 : ACL_FLOAT;
}

aclDataType promote_weakly(aclDataType strong, aclDataType weak) {
  if (kind_of(weak) <= kind_of(strong)) return strong;
  if (kind_of(strong) != Kind::kFloat) return weak;
  return strong == ACL_DOUBLE ? ACL_COMPLEX128 : ACL_COMPLEX64;
}

aclDataType promote_on_950(aclDataType tensor, aclDataType scalar) {
  const Kind kind = kind_of(scalar);
  if (kind < Kind::kFloat) return promote_weakly(tensor, scalar);
  return promote_weakly(tensor, kind == Kind::kFloat ? ACL_FLOAT : ACL_COMPLEX64);
}

Scalar scalar_in(const aclScalar* handle, const char* name) {
  const Scalar scalar = *registry<aclScalar>().get(handle, name);
  number_in(scalar, name);
  return scalar;
}

Element cast_scalar(const Scalar& scalar, aclDataType dtype) {
  Element given, result{};
  std::memcpy(given.bytes, scalar.value, sizeof given.bytes);
  conversion(scalar.dtype, dtype)(given.bytes, 1, result.bytes, 1, 1);
  return result;
}

void add_to_key(std::vector<int64_t>& attributes, const Scalar& scalar) {
  int64_t words[] = {scalar.dtype, 0, 0};
  std::memcpy(words + 1, scalar.value, item_size(scalar.dtype));
  attributes.insert(attributes.end(), std::begin(words), std::end(words));
}

Number number_as(const Scalar& scalar, aclDataType dtype) {
  return number_in(scalar_of(dtype, cast_scalar(scalar, dtype)), "a scalar");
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

}  // namespace emu
