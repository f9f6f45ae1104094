// complex32 and complex64.
#pragma once

#include "pyacl/half.h"

namespace AscendC {

template <class T>
struct Complex {
  using EleType = T;

  T real, imag;
};

}  // namespace AscendC

using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;
