// The math that half and bfloat16_t share. It is done in float and rounded once.
#pragma once

#include "pyacl/simt/math.h"

#define PYACL_OF_ONE(name, result)                                        \
  template <class Format>                                                 \
  pyacl::narrow::Float<Format> name(pyacl::narrow::Float<Format> value) { \
    const float x = value;                                                \
    return result;                                                        \
  }
PYACL_OF_ONE(hexp, expf(x))
PYACL_OF_ONE(hexp2, exp2f(x))
PYACL_OF_ONE(hexp10, powf(10.0f, x))
PYACL_OF_ONE(hlog, logf(x))
PYACL_OF_ONE(hlog2, log2f(x))
PYACL_OF_ONE(hlog10, log10f(x))
PYACL_OF_ONE(hsqrt, sqrtf(x))
PYACL_OF_ONE(hrsqrt, rsqrtf(x))
PYACL_OF_ONE(hrcp, 1.0f / x)
PYACL_OF_ONE(hsin, sinf(x))
PYACL_OF_ONE(hcos, cosf(x))
PYACL_OF_ONE(htanh, tanhf(x))
PYACL_OF_ONE(hfloor, floorf(x))
PYACL_OF_ONE(hceil, ceilf(x))
PYACL_OF_ONE(hrint, rintf(x))
PYACL_OF_ONE(htrunc, truncf(x))
PYACL_OF_ONE(__habs, fabsf(x))
#undef PYACL_OF_ONE

template <class Format, class T = pyacl::narrow::Float<Format>>
T __hmax(pyacl::narrow::Float<Format> a, pyacl::narrow::Float<Format> b) {
  return fmaxf(a, b);
}

template <class Format, class T = pyacl::narrow::Float<Format>>
T __hmin(pyacl::narrow::Float<Format> a, pyacl::narrow::Float<Format> b) {
  return fminf(a, b);
}

template <class Format, class T = pyacl::narrow::Float<Format>>
T __hfma(pyacl::narrow::Float<Format> a, pyacl::narrow::Float<Format> b,
         pyacl::narrow::Float<Format> c) {
  return double(a) * double(b) + double(c);
}

template <class Format>
bool __hisnan(pyacl::narrow::Float<Format> value) {
  return isnan(float(value));
}

template <class Format>
bool __hisinf(pyacl::narrow::Float<Format> value) {
  return isinf(float(value));
}
