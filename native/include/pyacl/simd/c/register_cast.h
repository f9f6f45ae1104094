// The C API's conversions of registers and of scalars, which dav-3510 has.
#pragma once

#include "pyacl/simd/c/cast_names.h"
#include "pyacl/simd/instructions.h"
#include "pyacl/simd/registers.h"
#include "pyacl/simd/runtime/conversion.h"

namespace pyacl::simd {

template <RoundMode kMode, int kPart, bool kSaturates, class To, class From>
void cast_in_c(Register<To>& dst, const Register<From>& src, const MaskBits& mask) {
  cast_register(operand(dst), operand(src), mask, {kMode, kPart, kSaturates});
}

}  // namespace pyacl::simd

// On dav-2201 the registers themselves are refused, so it is spared these hundreds of names.
#if __NPU_ARCH__ == 3510

// A name may end in _sat, and then in _v2 to _v4 for the later parts of the wider type's lane.
#define PYACL_PART(name, part, mode, saturates, From, To)                                       \
  template <class T>                                                                            \
  void name(pyacl::simd::Register<To>& dst, const pyacl::simd::Register<From>& src,             \
            const pyacl::simd::Mask<T>& mask) {                                                 \
    pyacl::simd::cast_in_c<pyacl::simd::RoundMode::mode, part, saturates>(dst, src, mask.bits); \
  }
#define PYACL_PARTS_1(name, ...) PYACL_PART(name, 0, __VA_ARGS__)
#define PYACL_PARTS_2(name, ...) \
  PYACL_PARTS_1(name, __VA_ARGS__) PYACL_PART(name##_v2, 1, __VA_ARGS__)
#define PYACL_PARTS_4(name, ...)   \
  PYACL_PARTS_2(name, __VA_ARGS__) \
  PYACL_PART(name##_v3, 2, __VA_ARGS__) PYACL_PART(name##_v4, 3, __VA_ARGS__)
#define PYACL_PLAIN(name, mode, parts, ...) PYACL_PARTS_##parts(name, mode, false, __VA_ARGS__)
#define PYACL_SATURATING(name, mode, parts, ...) \
  PYACL_PLAIN(name, mode, parts, __VA_ARGS__)    \
  PYACL_PARTS_##parts(name##_sat, mode, true, __VA_ARGS__)

PYACL_EACH_ROUNDING(PYACL_SATURATING, asc_float2half, 2, float, half)
PYACL_SATURATING(asc_float2half_ro, CAST_ODD, 2, float, half)
PYACL_EACH_ROUNDING(PYACL_SATURATING, asc_float2bfloat16, 2, float, bfloat16_t)
PYACL_EACH_ROUNDING(PYACL_SATURATING, asc_float2int16, 2, float, int16_t)
PYACL_EACH_ROUNDING(PYACL_SATURATING, asc_float2int32, 1, float, int32_t)
PYACL_EACH_ROUNDING(PYACL_SATURATING, asc_float2int64, 2, float, int64_t)
PYACL_SATURATING(asc_float2e4m3_rn, CAST_RINT, 4, float, fp8_e4m3fn_t)
PYACL_SATURATING(asc_float2e5m2_rn, CAST_RINT, 4, float, fp8_e5m2_t)
PYACL_SATURATING(asc_float2hif8_rna, CAST_ROUND, 4, float, hifloat8_t)
PYACL_SATURATING(asc_float2hif8_rh, CAST_HYBRID, 4, float, hifloat8_t)

PYACL_PLAIN(asc_half2float, CAST_NONE, 2, half, float)
PYACL_EACH_ROUNDING(PYACL_PLAIN, asc_half2bfloat16, 1, half, bfloat16_t)
PYACL_EACH_ROUNDING(PYACL_SATURATING, asc_half2int4x2, 4, half, int4x2_t)
PYACL_EACH_ROUNDING(PYACL_SATURATING, asc_half2int8, 2, half, int8_t)
PYACL_EACH_ROUNDING(PYACL_SATURATING, asc_half2uint8, 2, half, uint8_t)
PYACL_EACH_ROUNDING(PYACL_SATURATING, asc_half2int16, 1, half, int16_t)
PYACL_EACH_ROUNDING(PYACL_PLAIN, asc_half2int32, 2, half, int32_t)
PYACL_SATURATING(asc_half2hif8_rna, CAST_ROUND, 2, half, hifloat8_t)
PYACL_SATURATING(asc_half2hif8_rh, CAST_HYBRID, 2, half, hifloat8_t)

PYACL_PLAIN(asc_bfloat162float, CAST_NONE, 2, bfloat16_t, float)
PYACL_EACH_ROUNDING(PYACL_SATURATING, asc_bfloat162half, 1, bfloat16_t, half)
PYACL_EACH_ROUNDING(PYACL_SATURATING, asc_bfloat162int32, 2, bfloat16_t, int32_t)
PYACL_EACH_ROUNDING(PYACL_PLAIN, asc_bfloat162e2m1x2, 4, bfloat16_t, fp4x2_e2m1_t)
PYACL_EACH_ROUNDING(PYACL_PLAIN, asc_bfloat162e1m2x2, 4, bfloat16_t, fp4x2_e1m2_t)

PYACL_PLAIN(asc_hif82half, CAST_NONE, 2, hifloat8_t, half)
PYACL_PLAIN(asc_hif82float, CAST_NONE, 4, hifloat8_t, float)
PYACL_PLAIN(asc_e4m32float, CAST_NONE, 4, fp8_e4m3fn_t, float)
PYACL_PLAIN(asc_e5m22float, CAST_NONE, 4, fp8_e5m2_t, float)
PYACL_PLAIN(asc_e2m1x22bfloat16, CAST_NONE, 4, fp4x2_e2m1_t, bfloat16_t)
PYACL_PLAIN(asc_e1m2x22bfloat16, CAST_NONE, 4, fp4x2_e1m2_t, bfloat16_t)

PYACL_PLAIN(asc_int4x22half, CAST_NONE, 4, int4x2_t, half)
PYACL_PLAIN(asc_int4x22bfloat16, CAST_NONE, 4, int4x2_t, bfloat16_t)
PYACL_PLAIN(asc_int4x22int16, CAST_NONE, 4, int4x2_t, int16_t)
PYACL_PLAIN(asc_int82half, CAST_NONE, 2, int8_t, half)
PYACL_PLAIN(asc_int82int16, CAST_NONE, 2, int8_t, int16_t)
PYACL_PLAIN(asc_int82int32, CAST_NONE, 4, int8_t, int32_t)
PYACL_PLAIN(asc_uint82half, CAST_NONE, 2, uint8_t, half)
PYACL_PLAIN(asc_uint82uint16, CAST_NONE, 2, uint8_t, uint16_t)
PYACL_PLAIN(asc_uint82uint32, CAST_NONE, 4, uint8_t, uint32_t)

PYACL_EACH_ROUNDING(PYACL_PLAIN, asc_int162half, 1, int16_t, half)
PYACL_PLAIN(asc_int162float, CAST_NONE, 2, int16_t, float)
PYACL_SATURATING(asc_int162uint8, CAST_NONE, 2, int16_t, uint8_t)
PYACL_PLAIN(asc_int162int32, CAST_NONE, 2, int16_t, int32_t)
PYACL_PLAIN(asc_int162uint32, CAST_NONE, 2, int16_t, uint32_t)
PYACL_SATURATING(asc_uint162uint8, CAST_NONE, 2, uint16_t, uint8_t)
PYACL_PLAIN(asc_uint162uint32, CAST_NONE, 2, uint16_t, uint32_t)

PYACL_EACH_ROUNDING(PYACL_PLAIN, asc_int322float, 1, int32_t, float)
PYACL_SATURATING(asc_int322uint8, CAST_NONE, 4, int32_t, uint8_t)
PYACL_SATURATING(asc_int322int16, CAST_NONE, 2, int32_t, int16_t)
PYACL_SATURATING(asc_int322uint16, CAST_NONE, 2, int32_t, uint16_t)
PYACL_PLAIN(asc_int322int64, CAST_NONE, 2, int32_t, int64_t)
PYACL_SATURATING(asc_uint322uint8, CAST_NONE, 4, uint32_t, uint8_t)
PYACL_SATURATING(asc_uint322int16, CAST_NONE, 2, uint32_t, int16_t)
PYACL_SATURATING(asc_uint322uint16, CAST_NONE, 2, uint32_t, uint16_t)
PYACL_EACH_ROUNDING(PYACL_PLAIN, asc_int642float, 2, int64_t, float)
PYACL_SATURATING(asc_int642int32, CAST_NONE, 2, int64_t, int32_t)

#undef PYACL_SATURATING
#undef PYACL_PLAIN
#undef PYACL_PARTS_4
#undef PYACL_PARTS_2
#undef PYACL_PARTS_1
#undef PYACL_PART

#endif

#define PYACL_TO_WHOLE(name, mode)                                              \
  template <class T, class M>                                                   \
  void name(pyacl::simd::Register<T>& dst, const pyacl::simd::Register<T>& src, \
            const pyacl::simd::Mask<M>& mask) {                                 \
    PYACL_REQUIRE_TYPE(name, kCReg, kTruncate, T);                              \
    pyacl::simd::round_register(operand(dst), operand(src), mask.bits,          \
                                pyacl::simd::RoundMode::mode);                  \
  }
PYACL_TO_WHOLE(asc_rint, CAST_RINT)
PYACL_TO_WHOLE(asc_round, CAST_ROUND)
PYACL_TO_WHOLE(asc_floor, CAST_FLOOR)
PYACL_TO_WHOLE(asc_ceil, CAST_CEIL)
PYACL_TO_WHOLE(asc_trunc, CAST_TRUNC)
#undef PYACL_TO_WHOLE

#define PYACL_OF_SCALAR(name, mode)                                                       \
  template <int kArch = __NPU_ARCH__>                                                     \
  int32_t name(float value) {                                                             \
    static_assert(kArch == 3510, #name " of a scalar needs dav-3510: use AscendC::Cast"); \
    return pyacl::simd::convert<int32_t>(value, pyacl::simd::RoundMode::mode);            \
  }
PYACL_OF_SCALAR(asc_float2int32_rn, CAST_RINT)
PYACL_OF_SCALAR(asc_float2int32_rna, CAST_ROUND)
PYACL_OF_SCALAR(asc_float2int32_rd, CAST_FLOOR)
PYACL_OF_SCALAR(asc_float2int32_ru, CAST_CEIL)
#undef PYACL_OF_SCALAR
