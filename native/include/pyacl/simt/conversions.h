// Conversions between float and the integers, and the macros that name all conversions.
#pragma once

#include "pyacl/simt/runtime.h"

// `Lane` is the element type of `To`.
#define PYACL_SIMT_CAST(name, To, Lane, From, mode, saturates)                     \
  inline To name(From x) {                                                         \
    return pyacl::simt::rounded<Lane>(x, pyacl::simt::RoundMode::mode, saturates); \
  }
#define PYACL_SIMT_ROUNDINGS(name, end, To, Lane, From, saturates)       \
  PYACL_SIMT_CAST(name##_rn##end, To, Lane, From, CAST_RINT, saturates)  \
  PYACL_SIMT_CAST(name##_rz##end, To, Lane, From, CAST_TRUNC, saturates) \
  PYACL_SIMT_CAST(name##_rd##end, To, Lane, From, CAST_FLOOR, saturates) \
  PYACL_SIMT_CAST(name##_ru##end, To, Lane, From, CAST_CEIL, saturates)  \
  PYACL_SIMT_CAST(name##_rna##end, To, Lane, From, CAST_ROUND, saturates)
#define PYACL_SIMT_CASTS(name, To, From) PYACL_SIMT_ROUNDINGS(name, , To, To, From, false)
#define PYACL_SIMT_SAT_CASTS(name, To, From) PYACL_SIMT_ROUNDINGS(name, _sat, To, To, From, true)

// To and from each integer type, and to whole numbers of the type itself.
#define PYACL_SIMT_INTEGER_CASTS(name, T)                 \
  PYACL_SIMT_CASTS(__##name##2##name, T, T)               \
  PYACL_SIMT_CASTS(__##name##2int, int, T)                \
  PYACL_SIMT_CASTS(__##name##2uint, unsigned, T)          \
  PYACL_SIMT_CASTS(__##name##2ll, long long, T)           \
  PYACL_SIMT_CASTS(__##name##2ull, unsigned long long, T) \
  PYACL_SIMT_CASTS(__int2##name, T, int)                  \
  PYACL_SIMT_CASTS(__uint2##name, T, unsigned)            \
  PYACL_SIMT_CASTS(__ll2##name, T, long long)             \
  PYACL_SIMT_CASTS(__ull2##name, T, unsigned long long)

PYACL_SIMT_INTEGER_CASTS(float, float)

inline int __float_as_int(float x) { return pyacl::narrow::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return pyacl::narrow::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return pyacl::narrow::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return pyacl::narrow::bit_cast<float>(x); }
