// half and half2 in SIMT code.
#pragma once

#include "simt_api/asc_simt.h"

#if __NPU_ARCH__ == 3510
#define PYACL_T half
#define PYACL_PAIR half2
#include "pyacl/simt/narrow_math.h"

#define ASCRT_ZERO_FP16 __ushort_as_half(0x0000)
#define ASCRT_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define ASCRT_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define ASCRT_ONE_FP16 __ushort_as_half(0x3c00)
#define ASCRT_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define ASCRT_INF_FP16 __ushort_as_half(0x7c00)
#define ASCRT_NAN_FP16 __ushort_as_half(0x7fff)

PYACL_SIMT_INTEGER_CASTS(half, half)
PYACL_SIMT_SAT_CASTS(__int2half, half, int)
PYACL_SIMT_SAT_CASTS(__uint2half, half, unsigned)
PYACL_SIMT_CASTS(__float2half, half, float)
PYACL_SIMT_SAT_CASTS(__float2half, half, float)
PYACL_SIMT_CAST(__float2half_ro, half, half, float, CAST_ODD, false)
PYACL_SIMT_CAST(__float2half_ro_sat, half, half, float, CAST_ODD, true)
PYACL_SIMT_ROUNDINGS(__float22half2, , half2, half, float2, false)
PYACL_SIMT_ROUNDINGS(__float22half2, _sat, half2, half, float2, true)
PYACL_SIMT_CAST(__float22half2_ro, half2, half, float2, CAST_ODD, false)
PYACL_SIMT_CAST(__float22half2_ro_sat, half2, half, float2, CAST_ODD, true)

inline half __float2half(float x) { return __float2half_rn(x); }
inline float __half2float(half x) { return x; }
inline half __ushort_as_half(unsigned short x) { return half::from_bits(x); }

inline half2 make_half2(half x, half y) { return {x, y}; }
inline half2 __halves2half2(half x, half y) { return {x, y}; }
inline half2 __floats2half2_rn(float x, float y) { return __float22half2_rn({x, y}); }
inline float2 __half22float2(half2 x) { return {x.x, x.y}; }
inline half __low2half(half2 x) { return x.x; }
inline half __high2half(half2 x) { return x.y; }
inline half2 __low2half2(half2 x) { return {x.x, x.x}; }
inline half2 __high2half2(half2 x) { return {x.y, x.y}; }
inline half2 __lows2half2(half2 x, half2 y) { return {x.x, y.x}; }
inline half2 __highs2half2(half2 x, half2 y) { return {x.y, y.y}; }
#endif
