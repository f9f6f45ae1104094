// The C API's arithmetic on UB pointers, which only dav-2201 has.
#pragma once

#include "pyacl/simd/builtins.h"
#include "pyacl/simd/runtime/elementwise.h"
#include "pyacl/simd/runtime/mask.h"

#if __NPU_ARCH__ == 2201
inline void asc_set_mask_count() { pyacl::simd::vector_mask().is_counter = true; }
inline void asc_set_mask_norm() { pyacl::simd::vector_mask().is_counter = false; }
inline void asc_set_vector_mask(uint64_t mask1, uint64_t mask0) {
  pyacl::simd::set_vector_mask(mask1, mask0);
}
#endif

// For each kind of sources, of type S: the parameters, the same as arguments, the operands `a`, `b`
// and `scalar`, the parameters for strides, and the Strides.
#define PYACL_SOURCES_Unary(S) const S* src
#define PYACL_ARGUMENTS_Unary src
#define PYACL_OPERANDS_Unary src, nullptr, nullptr
#define PYACL_STRIDE_PARAMETERS_Unary                                               \
  uint16_t dst_block_stride, uint16_t src_block_stride, uint16_t dst_repeat_stride, \
      uint16_t src_repeat_stride
#define PYACL_SOURCE_STRIDES_Unary \
  {src_block_stride, src_repeat_stride}, {}

#define PYACL_SOURCES_Binary(S) const S *src0, const S *src1
#define PYACL_ARGUMENTS_Binary src0, src1
#define PYACL_OPERANDS_Binary src0, src1, nullptr
#define PYACL_STRIDE_PARAMETERS_Binary                                            \
  uint8_t dst_block_stride, uint8_t src0_block_stride, uint8_t src1_block_stride, \
      uint8_t dst_repeat_stride, uint8_t src0_repeat_stride, uint8_t src1_repeat_stride
#define PYACL_SOURCE_STRIDES_Binary \
  {src0_block_stride, src0_repeat_stride}, { src1_block_stride, src1_repeat_stride }

#define PYACL_SOURCES_WithScalar(S) const S *src, pyacl::simd::Scalar<S> value
#define PYACL_ARGUMENTS_WithScalar src, value
#define PYACL_OPERANDS_WithScalar src, nullptr, &value
#define PYACL_STRIDE_PARAMETERS_WithScalar PYACL_STRIDE_PARAMETERS_Unary
#define PYACL_SOURCE_STRIDES_WithScalar PYACL_SOURCE_STRIDES_Unary

#define PYACL_SOURCES_Shift(S) const S *src, int32_t value
#define PYACL_ARGUMENTS_Shift src, value
#define PYACL_OPERANDS_Shift \
  src, nullptr, &static_cast<const T&>(T(pyacl::simd::shift_distance(kApi, value, 8 * sizeof(T))))
#define PYACL_STRIDE_PARAMETERS_Shift PYACL_STRIDE_PARAMETERS_Unary
#define PYACL_SOURCE_STRIDES_Shift PYACL_SOURCE_STRIDES_Unary

#define PYACL_SOURCES_Fill(S) pyacl::simd::Scalar<S> src
#define PYACL_ARGUMENTS_Fill src
#define PYACL_OPERANDS_Fill nullptr, nullptr, &src
#define PYACL_STRIDE_PARAMETERS_Fill uint16_t dst_block_stride, uint16_t dst_repeat_stride
#define PYACL_SOURCE_STRIDES_Fill \
  {}, {}

#define PYACL_COMPUTE(name, op, kind, D, S, ...)                                         \
  static_assert(sizeof(T) && __NPU_ARCH__ == 2201,                                       \
                #name " on UB pointers exists only on dav-2201: use registers in a VF"); \
  if constexpr (sizeof(T) && __NPU_ARCH__ == 2201) {                                     \
    PYACL_REQUIRE_TYPES(name, kPointer, op, D, S);                                       \
    constexpr const char* kApi = #name;                                                  \
    pyacl::simd::compute({kApi, pyacl::simd::Op::op, pyacl::simd::type_of<S>(), dst,     \
                          PYACL_OPERANDS_##kind, 0, pyacl::simd::type_of<D>()},          \
                         __VA_ARGS__);                                                   \
  }

// The destination holds a D, and the trailing arguments are the template's parameters.
#define PYACL_FORMS(name, op, kind, D, S, ...)                                                 \
  template <__VA_ARGS__>                                                                       \
  void name(D* dst, PYACL_SOURCES_##kind(S), uint32_t count) {                                 \
    PYACL_COMPUTE(name, op, kind, D, S, count)                                                 \
  }                                                                                            \
  template <__VA_ARGS__>                                                                       \
  void name(D* dst, PYACL_SOURCES_##kind(S), uint8_t repeat, PYACL_STRIDE_PARAMETERS_##kind) { \
    PYACL_COMPUTE(name, op, kind, D, S,                                                        \
                  pyacl::simd::Repeats{pyacl::simd::mask_if(false, 0),                         \
                                       repeat,                                                 \
                                       {dst_block_stride, dst_repeat_stride},                  \
                                       PYACL_SOURCE_STRIDES_##kind})                           \
  }                                                                                            \
  template <__VA_ARGS__>                                                                       \
  void name##_sync(D* dst, PYACL_SOURCES_##kind(S), uint32_t count) {                          \
    name(dst, PYACL_ARGUMENTS_##kind, count);                                                  \
    pipe_barrier(PIPE_ALL);                                                                    \
  }

#define PYACL_Unary(name, op) PYACL_FORMS(name, op, Unary, T, T, class T)
#define PYACL_Binary(name, op) PYACL_FORMS(name, op, Binary, T, T, class T)
#define PYACL_WithScalar(name, op) PYACL_FORMS(name, op, WithScalar, T, T, class T)
#define PYACL_ROW(name, kind, tensor, pointer, ...) \
  PYACL_IF_NAMED(PYACL_NAME_##pointer, PYACL_##kind, k##name)
PYACL_PLAIN_ELEMENTWISE(PYACL_ROW)
PYACL_APPROXIMATE_ELEMENTWISE(PYACL_ROW)

PYACL_FORMS(asc_duplicate, kDuplicate, Fill, T, T, class T)
PYACL_FORMS(asc_shiftleft, kShiftLefts, Shift, T, T, class T)
PYACL_FORMS(asc_shiftright, kShiftRights, Shift, T, T, class T)
PYACL_FORMS(asc_shiftright_round, kShiftRightRound, Shift, T, T, class T)
PYACL_FORMS(asc_axpy, kAxpy, WithScalar, D, T, class D, class T)
PYACL_FORMS(asc_fma, kMulAddDst, Binary, D, T, class D, class T)
PYACL_FORMS(asc_add_relu, kAddReluCast, Binary, D, T, class D, class T)
PYACL_FORMS(asc_sub_relu, kSubReluCast, Binary, D, T, class D, class T)
PYACL_FORMS(asc_mul_cast_half2int8, kMulCast, Binary, int8_t, T, class T)
PYACL_FORMS(asc_mul_cast_half2uint8, kMulCast, Binary, uint8_t, T, class T)

#undef PYACL_ROW
#undef PYACL_WithScalar
#undef PYACL_Binary
#undef PYACL_Unary
#undef PYACL_FORMS
#undef PYACL_COMPUTE
#undef PYACL_SOURCE_STRIDES_Fill
#undef PYACL_STRIDE_PARAMETERS_Fill
#undef PYACL_OPERANDS_Fill
#undef PYACL_ARGUMENTS_Fill
#undef PYACL_SOURCES_Fill
#undef PYACL_SOURCE_STRIDES_Shift
#undef PYACL_STRIDE_PARAMETERS_Shift
#undef PYACL_OPERANDS_Shift
#undef PYACL_ARGUMENTS_Shift
#undef PYACL_SOURCES_Shift
#undef PYACL_SOURCE_STRIDES_WithScalar
#undef PYACL_STRIDE_PARAMETERS_WithScalar
#undef PYACL_OPERANDS_WithScalar
#undef PYACL_ARGUMENTS_WithScalar
#undef PYACL_SOURCES_WithScalar
#undef PYACL_SOURCE_STRIDES_Binary
#undef PYACL_STRIDE_PARAMETERS_Binary
#undef PYACL_OPERANDS_Binary
#undef PYACL_ARGUMENTS_Binary
#undef PYACL_SOURCES_Binary
#undef PYACL_SOURCE_STRIDES_Unary
#undef PYACL_STRIDE_PARAMETERS_Unary
#undef PYACL_OPERANDS_Unary
#undef PYACL_ARGUMENTS_Unary
#undef PYACL_SOURCES_Unary
