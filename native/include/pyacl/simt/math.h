// The math of SIMT code: the C library's float functions, and those that it lacks.
// Ours are templates, so that a newer libc's or the user's own function of that name wins.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "pyacl/half.h"
#include "pyacl/scalar_math.h"

#define PYACL_FALLBACK template <class = void>

PYACL_FALLBACK float rsqrtf(float x) { return 1.0f / sqrtf(x); }
PYACL_FALLBACK float rcbrtf(float x) { return 1.0f / cbrtf(x); }
PYACL_FALLBACK float rhypotf(float x, float y) { return 1.0f / hypotf(x, y); }
PYACL_FALLBACK float fdividef(float x, float y) { return x / y; }
PYACL_FALLBACK float sinpif(float x) { return float(sin(M_PI * remainder(double(x), 2.0))); }
PYACL_FALLBACK float cospif(float x) { return float(cos(M_PI * remainder(double(x), 2.0))); }
PYACL_FALLBACK float tanpif(float x) { return float(tan(M_PI * remainder(double(x), 1.0))); }
PYACL_FALLBACK float normcdff(float x) { return float(0.5 * erfc(double(-x) * M_SQRT1_2)); }
PYACL_FALLBACK float __saturatef(float x) { return fminf(fmaxf(x, 0.0f), 1.0f); }
PYACL_FALLBACK void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}

template <class T>
constexpr int32_t __popc(T bits) {
  return __builtin_popcountll(static_cast<std::make_unsigned_t<T>>(bits));
}

template <class T>
constexpr int32_t __clz(T bits) {
  const uint64_t wide = static_cast<std::make_unsigned_t<T>>(bits);
  return (wide ? __builtin_clzll(wide) : 64) - (64 - 8 * sizeof(T));
}

template <class T>
constexpr int32_t __ffs(T bits) {
  return __builtin_ffsll(static_cast<long long>(bits));
}

template <class T>
constexpr std::make_unsigned_t<T> __brev(T bits) {
  std::make_unsigned_t<T> reversed = 0;
  for (unsigned i = 0; i < 8 * sizeof(T); ++i) reversed = reversed << 1 | (bits >> i & 1);
  return reversed;
}

PYACL_FALLBACK uint32_t __umulhi(uint32_t a, uint32_t b) { return uint64_t{a} * b >> 32; }
PYACL_FALLBACK int32_t __mulhi(int32_t a, int32_t b) { return int64_t{a} * b >> 32; }
PYACL_FALLBACK uint64_t __umul64hi(uint64_t a, uint64_t b) { return __uint128_t{a} * b >> 64; }
PYACL_FALLBACK int64_t __mul64hi(int64_t a, int64_t b) { return __int128_t{a} * b >> 64; }

PYACL_FALLBACK int32_t __float_as_int(float x) { return pyacl::narrow::bit_cast<int32_t>(x); }
PYACL_FALLBACK uint32_t __float_as_uint(float x) { return pyacl::narrow::bit_cast<uint32_t>(x); }
PYACL_FALLBACK float __int_as_float(int32_t x) { return pyacl::narrow::bit_cast<float>(x); }
PYACL_FALLBACK float __uint_as_float(uint32_t x) { return pyacl::narrow::bit_cast<float>(x); }

#undef PYACL_FALLBACK
