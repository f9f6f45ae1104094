// The arithmetic of AscendC::Std.
#pragma once

#include "pyacl/simd/types.h"

namespace AscendC::Std {

template <class T>
T sqrt(T src) {
  static_assert(pyacl::simd::type_of<T>() & (pyacl::simd::kFloat | pyacl::simd::kInt64),
                "Std::sqrt takes float or int64_t");
  if constexpr (std::is_integral_v<T>) {
    if (src < 0) return -1;
    // A double is too short for the largest, whose roots may come out 1 too high.
    const uint64_t root = uint64_t(__builtin_sqrt(double(src)));
    return T(root - (root * root > uint64_t(src)));
  } else {
    return __builtin_sqrtf(src);
  }
}

template <class T>
T abs(T src) {
  static_assert(pyacl::simd::type_of<T>() & (pyacl::simd::kFloat | pyacl::simd::kSigned),
                "Std::abs takes float or a signed integer");
  if constexpr (std::is_integral_v<T>) {
    return src < 0 ? T(0 - uint64_t(src)) : src;
  } else {
    return __builtin_fabsf(src);
  }
}

template <class T, class U>
constexpr auto divide(const T& num1, const U& num2) {
  return num1 / num2;
}

template <class T, class U>
constexpr auto ceil_division(const T& num1, const U& num2) {
  return Std::divide(num1 + num2 - 1, num2);
}

template <class T, class U>
constexpr auto ceil_align(const T& num1, const U& num2) {
  return num2 * Std::ceil_division(num1, num2);
}

}  // namespace AscendC::Std
