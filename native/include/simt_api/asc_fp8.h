// Conversions of pairs of 8-bit floats, which only SIMT vector functions have.
#pragma once

#include "simt_api/asc_bf16.h"

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;

#if __NPU_ARCH__ == 3510
namespace pyacl::simt {

template <class To, class Never, class From>
Vector<To, 2> rounded_fp8(Vector<From, 2> pair, RoundMode mode, bool asks_to_saturate) {
#ifdef PYACL_PURE_SIMT
  static_assert(sizeof(Never*) == 0,
                "--enable-simt has no conversions of 8-bit floats: use a __simt_vf__ function");
#endif
  return rounded<To>(pair, mode, asks_to_saturate);
}

}  // namespace pyacl::simt

#define PYACL_FP8(name, To, From, mode, saturates)                                          \
  template <class Never = void>                                                             \
  pyacl::simt::Vector<To, 2> name(From x) {                                                 \
    return pyacl::simt::rounded_fp8<To, Never>(x, pyacl::simt::RoundMode::mode, saturates); \
  }
PYACL_FP8(__float22hif82_rna, hifloat8_t, float2, CAST_ROUND, false)
PYACL_FP8(__float22hif82_rna_sat, hifloat8_t, float2, CAST_ROUND, true)
PYACL_FP8(__float22hif82_rh, hifloat8_t, float2, CAST_HYBRID, false)
PYACL_FP8(__float22hif82_rh_sat, hifloat8_t, float2, CAST_HYBRID, true)
PYACL_FP8(__half22hif82_rna, hifloat8_t, half2, CAST_ROUND, false)
PYACL_FP8(__half22hif82_rna_sat, hifloat8_t, half2, CAST_ROUND, true)
PYACL_FP8(__half22hif82_rh, hifloat8_t, half2, CAST_HYBRID, false)
PYACL_FP8(__half22hif82_rh_sat, hifloat8_t, half2, CAST_HYBRID, true)
PYACL_FP8(__hif822float2, float, hifloat8x2_t, CAST_RINT, false)
PYACL_FP8(__hif822half2, half, hifloat8x2_t, CAST_RINT, false)
PYACL_FP8(__e4m3x22float2, float, float8_e4m3x2_t, CAST_RINT, false)
PYACL_FP8(__e5m2x22float2, float, float8_e5m2x2_t, CAST_RINT, false)
#undef PYACL_FP8

template <class Never = void>
__asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 x, __asc_saturation_t saturate,
                                                __asc_fp8_interpretation_t fp8_interpretation) {
  const auto as = [=](auto zero) {
    const auto pair = pyacl::simt::rounded_fp8<decltype(zero), Never>(
        x, pyacl::simt::RoundMode::CAST_RINT, saturate != __ASC_NOSAT);
    return __asc_fp8x2_storage_t(pair.x.bits | pair.y.bits << 8);
  };
  return fp8_interpretation == __ASC_E4M3 ? as(fp8_e4m3fn_t{}) : as(fp8_e5m2_t{});
}
#endif
