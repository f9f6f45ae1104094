// The C API's conversions on UB pointers, which only dav-2201 has, and the control register.
#pragma once

#include "pyacl/simd/builtins.h"
#include "pyacl/simd/c/cast_names.h"
#include "pyacl/simd/runtime/control.h"
#include "pyacl/simd/runtime/conversion.h"

namespace pyacl::simd {

// `kHow` is a RoundMode, or these.
enum class Dequant { kLower, kUpper, kLowerByTable, kUpperByTable };

template <auto kHow, class To, class From>
void cast_pointers(const char* api, To* dst, const From* src, Extent extent) {
  const CastOperands operands{api, type_of<To>(), dst, type_of<From>(), src};
  if constexpr (std::is_same_v<decltype(kHow), RoundMode>) {
    cast(operands, kHow, extent);
  } else {
    cast_dequant(operands, kHow >= Dequant::kLowerByTable, int(kHow) % 2, extent);
  }
}

template <auto kHow, class To, class From>
void cast_pointers(const char* api, To* dst, const From* src, uint8_t times, Strides of_dst,
                   Strides of_src) {
  cast_pointers<kHow>(api, dst, src, Repeats{mask_if(false, 0), times, of_dst, of_src, {}});
}

}  // namespace pyacl::simd

// Templates, so that a kernel compiles only those that it calls.
#if __NPU_ARCH__ == 2201
#define PYACL_FORMS(name, how, From, To, RepeatStride)                           \
  template <auto kHow = pyacl::simd::how>                                        \
  void name(To* dst, const From* src, uint32_t count) {                          \
    pyacl::simd::cast_pointers<kHow>(#name, dst, src, count);                    \
  }                                                                              \
  template <auto kHow = pyacl::simd::how>                                        \
  void name(To* dst, const From* src, uint8_t repeat, uint16_t dst_block_stride, \
            uint16_t src_block_stride, RepeatStride dst_repeat_stride,           \
            RepeatStride src_repeat_stride) {                                    \
    pyacl::simd::cast_pointers<kHow>(#name, dst, src, repeat,                    \
                                     {dst_block_stride, dst_repeat_stride},      \
                                     {src_block_stride, src_repeat_stride});     \
  }                                                                              \
  template <auto kHow = pyacl::simd::how>                                        \
  void name##_sync(To* dst, const From* src, uint32_t count) {                   \
    name<kHow>(dst, src, count);                                                 \
    pipe_barrier(PIPE_ALL);                                                      \
  }
#else
#define PYACL_REFUSED(name, To)                                                            \
  template <class T>                                                                       \
  void name(To*, T*, ...) {                                                                \
    static_assert(!sizeof(T),                                                              \
                  #name " on UB pointers exists only on dav-2201: use registers in a VF"); \
  }
#define PYACL_FORMS(name, how, From, To, RepeatStride) \
  PYACL_REFUSED(name, To) PYACL_REFUSED(name##_sync, To)
#endif
#define PYACL_CAST(name, mode, From, To) PYACL_FORMS(name, RoundMode::mode, From, To, uint16_t)
#define PYACL_TO_BYTES(name, how)                           \
  PYACL_FORMS(name, Dequant::how, int16_t, int8_t, uint8_t) \
  PYACL_FORMS(name, Dequant::how, int16_t, uint8_t, uint8_t)

PYACL_CAST(asc_float2half, CAST_NONE, float, half)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_float2half, float, half)
PYACL_CAST(asc_float2half_ro, CAST_ODD, float, half)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_float2bfloat16, float, bfloat16_t)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_float2float, float, float)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_float2int16, float, int16_t)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_float2int32, float, int32_t)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_float2int64, float, int64_t)
PYACL_CAST(asc_half2float, CAST_NONE, half, float)
PYACL_CAST(asc_half2int4, CAST_NONE, half, int4b_t)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_half2int4, half, int4b_t)
PYACL_CAST(asc_half2int8, CAST_NONE, half, int8_t)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_half2int8, half, int8_t)
PYACL_CAST(asc_half2uint8, CAST_NONE, half, uint8_t)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_half2uint8, half, uint8_t)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_half2int16, half, int16_t)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_half2int32, half, int32_t)
PYACL_CAST(asc_bfloat162float, CAST_NONE, bfloat16_t, float)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_bfloat162int32, bfloat16_t, int32_t)
PYACL_CAST(asc_int82half, CAST_NONE, int8_t, half)
PYACL_CAST(asc_uint82half, CAST_NONE, uint8_t, half)
PYACL_CAST(asc_int162half, CAST_NONE, int16_t, half)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_int162half, int16_t, half)
PYACL_CAST(asc_int162float, CAST_NONE, int16_t, float)
PYACL_CAST(asc_int322float, CAST_NONE, int32_t, float)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_int322float, int32_t, float)
PYACL_CAST(asc_int322int16, CAST_NONE, int32_t, int16_t)
PYACL_CAST(asc_int322int64, CAST_NONE, int32_t, int64_t)
PYACL_EACH_ROUNDING(PYACL_CAST, asc_int642float, int64_t, float)
PYACL_CAST(asc_int642int32, CAST_NONE, int64_t, int32_t)
PYACL_FORMS(asc_int42half, RoundMode::CAST_NONE, int4b_t, half, uint8_t)
PYACL_FORMS(asc_deq_int322half, Dequant::kLower, int32_t, half, uint8_t)
PYACL_TO_BYTES(asc_deq_int162b8_l, kLower)
PYACL_TO_BYTES(asc_deq_int162b8_h, kUpper)
PYACL_TO_BYTES(asc_vdeq_int162b8_l, kLowerByTable)
PYACL_TO_BYTES(asc_vdeq_int162b8_h, kUpperByTable)

#undef PYACL_TO_BYTES
#undef PYACL_CAST
#undef PYACL_FORMS
#undef PYACL_REFUSED

#if __NPU_ARCH__ == 2201
constexpr uint8_t ASC_VDEQ_SIZE = pyacl::simd::kDeqScales;

inline void asc_set_deq_scale(half scale) { pyacl::simd::set_deq_scale(scale); }

inline void asc_set_deq_scale(float scale, int16_t offset, bool sign_mode) {
  pyacl::simd::set_deq_scale(scale, offset, sign_mode);
}

inline void asc_set_deq_scale(uint64_t* tmp, const float* scale_arr, const int16_t* offset_arr,
                              const bool* sign_mode_arr) {
  pyacl::simd::set_deq_scale("asc_set_deq_scale", tmp, scale_arr, offset_arr, sign_mode_arr);
}
#endif

inline int64_t asc_get_ctrl() { return pyacl::simd::control_bits(0, 63); }
inline void asc_set_ctrl(uint64_t config) {
  pyacl::simd::set_control_bits("asc_set_ctrl", 0, 63, config);
}
