// half in SIMT code.
#pragma once

#include "pyacl/simt/narrow_math.h"
#include "simt_api/asc_simt.h"

inline half __float2half(float value) { return value; }
inline half __float2half_rn(float value) { return value; }
inline float __half2float(half value) { return value; }
inline uint16_t __half_as_ushort(half value) { return value.bits; }
inline half __ushort_as_half(uint16_t bits) { return half::from_bits(bits); }
