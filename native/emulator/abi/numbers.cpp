// Data type sizes and float16 conversion.
#include <cmath>

#include "abi/guard.h"
#include "ops/framework/dtypes.h"

size_t aclDataTypeSize(aclDataType dtype) { return emu::item_size(dtype); }

float aclFloat16ToFloat(aclFloat16 value) {
  const int exponent = value >> 10 & 31;
  const int fraction = value & 1023;
  float magnitude = std::ldexp(static_cast<float>(1024 + fraction), exponent - 25);
  if (exponent == 0) magnitude = std::ldexp(static_cast<float>(fraction), -24);
  if (exponent == 31) magnitude = fraction ? NAN : INFINITY;
  return value & 0x8000 ? -magnitude : magnitude;
}

aclFloat16 aclFloatToFloat16(float value) {
  const int sign = std::signbit(value) ? 0x8000 : 0;
  const float magnitude = std::fabs(value);
  if (std::isnan(value)) return sign | 0x7e00;
  if (magnitude >= 65520.0f) return sign | 0x7c00;
  // Counting in units of the last place lets a rounding carry run into the exponent.
  const int exponent = std::max(std::ilogb(magnitude), -14);
  const auto units = static_cast<int>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
  return sign | (((exponent + 14) << 10) + units);
}
