#include "ops/framework/conversions.h"

#include <algorithm>

#include "ops/framework/element_types.h"

namespace emu {
namespace {

// With two bits of fraction it is float8_e5m2. With three it is float8_e4m3fn, which has no
// infinity and overflows to NaN.
template <int kFractionBits>
struct Float8 {
  static constexpr bool kHasInfinity = kFractionBits == 2;
  static constexpr int kLeastExponent = kHasInfinity ? -14 : -6;
  static constexpr int kOverflow = kHasInfinity ? 0x7c : 0x7f;

  // Rounds to nearest, ties to even.
  static uint8_t encode(float value) {
    const int sign = std::signbit(value) ? 0x80 : 0;
    if (!std::isfinite(value)) return sign | (std::isnan(value) ? 0x7f : kOverflow);
    const int exponent = value == 0 ? kLeastExponent : std::max(std::ilogb(value), kLeastExponent);
    const int units = std::lrint(std::ldexp(std::abs(value), kFractionBits - exponent));
    return sign | std::min(((exponent - kLeastExponent) << kFractionBits) + units, kOverflow);
  }

  static float decode(uint8_t bits) {
    const int code = bits & 0x7f, doublings = std::max((code >> kFractionBits) - 1, 0);
    float magnitude = std::ldexp(float(code - (doublings << kFractionBits)),
                                 kLeastExponent + doublings - kFractionBits);
    if (code >= kOverflow) magnitude = kHasInfinity && code == kOverflow ? INFINITY : NAN;
    return bits & 0x80 ? -magnitude : magnitude;
  }

  template <class From>
  static uint8_t from(From value) {
    return encode(cast<float>(value));
  }

  template <class To>
  static To to(uint8_t bits) {
    return cast<To>(decode(bits));
  }
};

template <class From, class To, To (*kCast)(From) = cast<To, From>>
void convert(const void* from, int64_t from_step, void* to, int64_t to_step, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<To*>(to)[i * to_step] = kCast(static_cast<const From*>(from)[i * from_step]);
  }
}

template <class Format>
Conversion float8_conversion(aclDataType other, bool is_to_float8) {
  const auto with = [&](auto value) -> Conversion {
    using T = decltype(value);
    if (is_to_float8) return convert<T, uint8_t, Format::template from<T>>;
    return convert<uint8_t, T, Format::template to<T>>;
  };
  if (other == ACL_FLOAT) return with(float{});
  if (other == ACL_FLOAT16) return with(Half{});
  return other == ACL_BF16 ? with(BFloat16{}) : nullptr;
}

}  // namespace

Conversion conversion(aclDataType from, aclDataType to) {
  if (from == to && item_size(from) == 1) return convert<uint8_t, uint8_t>;
  for (const aclDataType float8 : {ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN}) {
    if (from != float8 && to != float8) continue;
    const auto find =
        float8 == ACL_FLOAT8_E5M2 ? float8_conversion<Float8<2>> : float8_conversion<Float8<3>>;
    return find(to == float8 ? from : to, to == float8);
  }
  return with_type(from, [&](auto source) {
    return with_type(
        to, [](auto target) -> Conversion { return convert<decltype(source), decltype(target)>; });
  });
}

}  // namespace emu
