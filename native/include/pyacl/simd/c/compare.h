// The C API's comparisons and selection on UB pointers, which only dav-2201 has.
#pragma once

#include "pyacl/simd/builtins.h"
#include "pyacl/simd/runtime/comparison.h"

#define PYACL_ON_2201(name, op, T)                                                       \
  static_assert(sizeof(T) && __NPU_ARCH__ == 2201,                                       \
                #name " on UB pointers exists only on dav-2201: use registers in a VF"); \
  if constexpr (__NPU_ARCH__ == 2201) PYACL_REQUIRE_TYPE(name, kPointer, op, T)
#define PYACL_SYNC_FORM(name)                \
  template <class... Arguments>              \
  void name##_sync(Arguments... arguments) { \
    name(arguments...);                      \
    pipe_barrier(PIPE_ALL);                  \
  }
#define PYACL_STRIDES                                                                             \
  uint8_t repeat, uint8_t dst_block_stride, uint8_t src0_block_stride, uint8_t src1_block_stride, \
      uint8_t dst_repeat_stride, uint8_t src0_repeat_stride, uint8_t src1_repeat_stride
#define PYACL_REPEATS                                                              \
  pyacl::simd::Repeats {                                                           \
    pyacl::simd::mask_if(false, 0), repeat, {dst_block_stride, dst_repeat_stride}, \
        {src0_block_stride, src0_repeat_stride}, {                                 \
      src1_block_stride, src1_repeat_stride                                        \
    }                                                                              \
  }
#define PYACL_SIDES(name)                              \
  {                                                    \
    #name, pyacl::simd::type_of<T>(), {src0}, { src1 } \
  }

#define PYACL_COMPARISON(name, mode)                                                               \
  template <class T>                                                                               \
  void name(uint8_t* dst, const T* src0, const T* src1, PYACL_STRIDES) {                           \
    PYACL_ON_2201(name, kCompare, T);                                                              \
    pyacl::simd::compare(dst, PYACL_SIDES(name), pyacl::simd::CMPMODE::mode, PYACL_REPEATS);       \
  }                                                                                                \
  template <class T>                                                                               \
  void name(const T* src0, const T* src1, PYACL_STRIDES) {                                         \
    PYACL_ON_2201(name, kCompare, T);                                                              \
    static_assert(!std::is_integral_v<T>, #name " without a dst takes half or float");             \
    pyacl::simd::compare_to_cmp_mask(PYACL_SIDES(name), pyacl::simd::CMPMODE::mode,                \
                                     PYACL_REPEATS);                                               \
  }                                                                                                \
  template <class T>                                                                               \
  void name##_scalar(uint8_t* dst, const T* src, pyacl::simd::Scalar<T> value, uint8_t repeat,     \
                     uint16_t, uint16_t src_block_stride, uint16_t, uint16_t src_repeat_stride) {  \
    PYACL_ON_2201(name##_scalar, kCompares, T);                                                    \
    pyacl::simd::compare(                                                                          \
        dst, {#name "_scalar", pyacl::simd::type_of<T>(), {src}, pyacl::simd::scalar_side(value)}, \
        pyacl::simd::CMPMODE::mode,                                                                \
        pyacl::simd::Repeats{0, repeat, {}, {src_block_stride, src_repeat_stride}, {}});           \
  }                                                                                                \
  PYACL_SYNC_FORM(name)                                                                            \
  PYACL_SYNC_FORM(name##_scalar)
PYACL_COMPARISON(asc_lt, LT)
PYACL_COMPARISON(asc_gt, GT)
PYACL_COMPARISON(asc_eq, EQ)
PYACL_COMPARISON(asc_le, LE)
PYACL_COMPARISON(asc_ge, GE)
PYACL_COMPARISON(asc_ne, NE)

template <class T>
void asc_select(T* dst, const T* src0, const T* src1, uint32_t count) {
  PYACL_ON_2201(asc_select, kSelect, T);
  pyacl::simd::select_by_cmp_mask(dst, nullptr, PYACL_SIDES(asc_select),
                                  pyacl::simd::SELMODE::VSEL_CMPMASK_SPR, count);
}

template <class T>
void asc_select(T* dst, const T* src0, const T* src1, PYACL_STRIDES) {
  PYACL_ON_2201(asc_select, kSelect, T);
  pyacl::simd::select_by_cmp_mask(dst, nullptr, PYACL_SIDES(asc_select),
                                  pyacl::simd::SELMODE::VSEL_CMPMASK_SPR, PYACL_REPEATS);
}
PYACL_SYNC_FORM(asc_select)

template <class T>
void asc_reduce(T* dst, const T* src0, const T* src1, uint32_t count) {
  PYACL_ON_2201(asc_reduce, kGatherMask, T);
  pyacl::simd::gather_by_mask(
      {"asc_reduce", pyacl::simd::type_of<T>(), dst, src0, src1, 0, count != 0, {1, 8}, 8},
      count != 0, count);
  pyacl::simd::reset_vector_mask();
}

template <class T>
void asc_reduce(T* dst, const T* src0, const pyacl::simd::Scalar<T>* src1, uint16_t repeat,
                uint8_t src0_block_stride, uint8_t pattern_mode, uint16_t src0_repeat_stride,
                uint8_t src1_repeat_stride) {
  PYACL_ON_2201(asc_reduce, kGatherMask, T);
  pyacl::simd::gather_by_mask({"asc_reduce",
                               pyacl::simd::type_of<T>(),
                               dst,
                               src0,
                               src1,
                               pattern_mode,
                               repeat,
                               {src0_block_stride, src0_repeat_stride},
                               src1_repeat_stride});
}
PYACL_SYNC_FORM(asc_reduce)

template <class T>
void asc_squeeze(T* dst, const T* src0, const T* src1, PYACL_STRIDES) {
  PYACL_ON_2201(asc_squeeze, kGatherMask, T);
  if (dst_block_stride != 1 || src1_block_stride > 1 || (repeat > 1 && dst_repeat_stride != 8)) {
    pyacl::fault(
        "asc_squeeze: the emulator models only a dst_block_stride of 1, a src1_block_stride of 0 "
        "or 1 and a dst_repeat_stride of 8, not %d, %d and %d. Use those, or asc_reduce",
        dst_block_stride, src1_block_stride, dst_repeat_stride);
  }
  pyacl::simd::gather_by_mask({"asc_squeeze",
                               pyacl::simd::type_of<T>(),
                               dst,
                               src0,
                               src1,
                               0,
                               repeat,
                               {src0_block_stride, src0_repeat_stride},
                               src1_repeat_stride});
}

#if __NPU_ARCH__ == 2201
inline void asc_get_cmp_mask(void* dst) { pyacl::simd::get_cmp_mask("asc_get_cmp_mask", dst); }
inline void asc_set_cmp_mask(const void* sel_mask) {
  pyacl::simd::set_cmp_mask("asc_set_cmp_mask", sel_mask);
}
inline int64_t asc_get_rsvd_count() { return pyacl::simd::gathered_count(); }
#endif

#undef PYACL_COMPARISON
#undef PYACL_SIDES
#undef PYACL_REPEATS
#undef PYACL_STRIDES
#undef PYACL_SYNC_FORM
#undef PYACL_ON_2201
