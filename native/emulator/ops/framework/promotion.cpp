#include "ops/framework/promotion.h"

#include <cstring>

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
