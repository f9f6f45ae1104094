// Conversions of scalars. On dav-2201 they are the only way between bfloat16_t and float.
#pragma once

#include "pyacl/simd/runtime/conversion.h"

namespace AscendC {

using pyacl::simd::RoundMode;

template <class T, class U, RoundMode roundMode>
U Cast(T value) {
  static_assert(std::is_same_v<T, float> &&
                    (std::is_same_v<U, half> ? roundMode == RoundMode::CAST_ODD
                                             : std::is_same_v<U, int32_t> &&
                                                   roundMode >= RoundMode::CAST_RINT &&
                                                   roundMode <= RoundMode::CAST_ROUND),
                "Cast of a scalar takes float to half with CAST_ODD, and to int32_t with "
                "CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND");
  return pyacl::simd::convert<U>(value, roundMode);
}

template <class T, class U, RoundMode roundMode>
U ScalarCast(T value) {
  return Cast<T, U, roundMode>(value);
}

inline bfloat16_t Cast(const float& value) { return value; }
inline bfloat16_t ToBfloat16(const float& value) { return value; }

#if __NPU_ARCH__ == 3510
template <class T, class U = float, class = std::enable_if_t<std::is_class_v<T>>>
U Cast(T value) {
  namespace simd = pyacl::simd;
  static_assert(simd::type_of<T>() & (simd::kBFloat16 | simd::kHiFloat8 | simd::kE4M3 |
                                      simd::kE5M2 | simd::kFloat4Pairs) &&
                    std::is_same_v<U, float>,
                "Cast of a scalar takes bfloat16_t, or a float of 8 or 4 bits, to float");
  return simd::convert<U>(value);
}

template <class T>
float ToFloat(const T& value) {
  return Cast<T, float>(value);
}
#else
inline float Cast(const bfloat16_t& value) { return value; }
inline float ToFloat(const bfloat16_t& value) { return value; }
#endif

}  // namespace AscendC
