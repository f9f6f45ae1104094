// bfloat16_t in SIMT code.
#pragma once

#include "simt_api/asc_fp16.h"

inline bfloat16_t __float2bfloat16(float value) { return value; }
inline bfloat16_t __float2bfloat16_rn(float value) { return value; }
inline float __bfloat162float(bfloat16_t value) { return value; }
inline uint16_t __bfloat16_as_ushort(bfloat16_t value) { return value.bits; }
inline bfloat16_t __ushort_as_bfloat16(uint16_t bits) { return bfloat16_t::from_bits(bits); }
