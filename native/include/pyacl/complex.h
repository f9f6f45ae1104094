// complex32 and complex64.
#pragma once

#include "pyacl/half.h"

namespace AscendC {

template <class T>
struct Complex {
  using EleType = T;

  constexpr Complex() : real(0), imag(0) {}
  constexpr Complex(T real_part, T imag_part) : real(real_part), imag(imag_part) {}
  template <class U, std::enable_if_t<std::is_constructible_v<T, U>, int> = 0>
  constexpr Complex(U real_part) : real(T(real_part)), imag(0) {}

  constexpr bool operator==(const Complex& other) const {
    return real == other.real && imag == other.imag;
  }

  T real, imag;
};

}  // namespace AscendC

// Kernels for dav-2201 define these names themselves.
#if !defined(__NPU_ARCH__) || __NPU_ARCH__ == 3510
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;
#endif
