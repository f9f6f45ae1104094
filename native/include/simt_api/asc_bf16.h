// bfloat16_t and bfloat16x2_t in SIMT code.
#pragma once

#include "simt_api/asc_fp16.h"

#if __NPU_ARCH__ == 3510
#define PYACL_T bfloat16_t
#define PYACL_PAIR bfloat16x2_t
#include "pyacl/simt/narrow_math.h"

#define ASCRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define ASCRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define ASCRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define ASCRT_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define ASCRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define ASCRT_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define ASCRT_NAN_BF16 __ushort_as_bfloat16(0x7fff)

PYACL_SIMT_INTEGER_CASTS(bfloat16, bfloat16_t)
PYACL_SIMT_CASTS(__float2bfloat16, bfloat16_t, float)
PYACL_SIMT_SAT_CASTS(__float2bfloat16, bfloat16_t, float)
PYACL_SIMT_CASTS(__half2bfloat16, bfloat16_t, half)
PYACL_SIMT_CASTS(__bfloat162half, half, bfloat16_t)
PYACL_SIMT_SAT_CASTS(__bfloat162half, half, bfloat16_t)
PYACL_SIMT_ROUNDINGS(__float22bfloat162, , bfloat16x2_t, bfloat16_t, float2, false)
PYACL_SIMT_ROUNDINGS(__float22bfloat162, _sat, bfloat16x2_t, bfloat16_t, float2, true)

inline bfloat16_t __float2bfloat16(float x) { return __float2bfloat16_rn(x); }
inline float __bfloat162float(bfloat16_t x) { return x; }
inline bfloat16_t __ushort_as_bfloat16(unsigned short x) { return bfloat16_t::from_bits(x); }

inline bfloat16x2_t make_bfloat162(bfloat16_t x, bfloat16_t y) { return {x, y}; }
inline bfloat16x2_t __halves2bfloat162(bfloat16_t x, bfloat16_t y) { return {x, y}; }
inline bfloat16x2_t __bfloat162bfloat162(bfloat16_t x) { return {x, x}; }
inline bfloat16x2_t __float2bfloat162_rn(float x) { return __float22bfloat162_rn({x, x}); }
inline bfloat16x2_t __floats2bfloat162_rn(float x, float y) {
  return __float22bfloat162_rn({x, y});
}
inline float2 __bfloat1622float2(bfloat16x2_t x) { return {x.x, x.y}; }
inline bfloat16_t __low2bfloat16(bfloat16x2_t x) { return x.x; }
inline bfloat16_t __high2bfloat16(bfloat16x2_t x) { return x.y; }
inline bfloat16x2_t __low2bfloat162(bfloat16x2_t x) { return {x.x, x.x}; }
inline bfloat16x2_t __high2bfloat162(bfloat16x2_t x) { return {x.y, x.y}; }
inline bfloat16x2_t __lows2bfloat162(bfloat16x2_t x, bfloat16x2_t y) { return {x.x, y.x}; }
inline bfloat16x2_t __highs2bfloat162(bfloat16x2_t x, bfloat16x2_t y) { return {x.y, y.y}; }
#endif
