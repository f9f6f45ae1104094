// The math of SIMT code: the C library's float functions, and those that it lacks.
// Ours are templates, so that a newer libc's or the user's own function of that name wins.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "pyacl/scalar_math.h"
#include "pyacl/simt/norms.h"
#include "pyacl/simt/runtime.h"

#define PYACL_FALLBACK template <class = void>

PYACL_FALLBACK float rsqrtf(float x) { return 1.0f / sqrtf(pyacl::simt::flushed(x)); }
PYACL_FALLBACK float rcbrtf(float x) { return float(1 / cbrt(double(x))); }
PYACL_FALLBACK float fdividef(float x, float y) {
  using pyacl::simt::flushed;
  return flushed(flushed(x) / flushed(y));
}
PYACL_FALLBACK float sinpif(float x) { return pyacl::simt::sinpi(x); }
PYACL_FALLBACK float cospif(float x) { return pyacl::simt::cospi(x); }
PYACL_FALLBACK float tanpif(float x) { return pyacl::simt::tanpi(x); }
PYACL_FALLBACK void sincospif(float x, float* s, float* c) {
  *s = pyacl::simt::sinpi(x);
  *c = pyacl::simt::cospi(x);
}
PYACL_FALLBACK float erfinvf(float x) { return pyacl::simt::erfinv(x); }
PYACL_FALLBACK float erfcinvf(float x) { return pyacl::simt::erfcinv(x); }
PYACL_FALLBACK float erfcxf(float x) { return pyacl::simt::erfcx(x); }
PYACL_FALLBACK float normcdff(float x) { return pyacl::simt::normcdf(x); }
PYACL_FALLBACK float normcdfinvf(float x) { return pyacl::simt::normcdfinv(x); }
PYACL_FALLBACK float cyl_bessel_i0f(float x) { return pyacl::simt::bessel_i(0, x); }
PYACL_FALLBACK float cyl_bessel_i1f(float x) { return pyacl::simt::bessel_i(1, x); }

PYACL_FALLBACK float rhypotf(float x, float y) {
  return (pyacl::simt::Squares() + x + y).inverse();
}
PYACL_FALLBACK float norm3df(float a, float b, float c) {
  return (pyacl::simt::Squares() + a + b + c).norm();
}
PYACL_FALLBACK float rnorm3df(float a, float b, float c) {
  return (pyacl::simt::Squares() + a + b + c).inverse();
}
PYACL_FALLBACK float norm4df(float a, float b, float c, float d) {
  return (pyacl::simt::Squares() + a + b + c + d).norm();
}
PYACL_FALLBACK float rnorm4df(float a, float b, float c, float d) {
  return (pyacl::simt::Squares() + a + b + c + d).inverse();
}
PYACL_FALLBACK float normf(int n, float* a) { return pyacl::simt::squares_of(n, a).norm(); }
PYACL_FALLBACK float rnormf(int n, float* a) { return pyacl::simt::squares_of(n, a).inverse(); }

#define PYACL_EXTREMES(start, T)                                  \
  PYACL_FALLBACK T start##min(T x, T y) { return y < x ? y : x; } \
  PYACL_FALLBACK T start##max(T x, T y) { return y > x ? y : x; }
PYACL_EXTREMES(u, unsigned)
PYACL_EXTREMES(ll, long long)
PYACL_EXTREMES(ull, unsigned long long)
#undef PYACL_EXTREMES
#undef PYACL_FALLBACK
