// The vector operations of the C++ API. Each takes a count, or a mask and a number of repeats.
#pragma once

#include "pyacl/simd/basic/repeat_params.h"
#include "pyacl/simd/basic/tensor.h"
#include "pyacl/simd/runtime/elementwise.h"

namespace AscendC {

#define PYACL_COMPUTE(name, op, a, b, scalar, extent)                                          \
  PYACL_REQUIRE_TYPE(name, kTensor, op, T);                                                    \
  pyacl::simd::compute(                                                                        \
      {#name, pyacl::simd::Op::op, pyacl::simd::type_of<T>(), dst.pyacl_data(), a, b, scalar}, \
      extent)

#define PYACL_COMPUTE_REPEATS(name, op, a, b, scalar, repeats)                        \
  static_assert(!(pyacl::simd::instruction(pyacl::simd::Op::op).count_only_types &    \
                  pyacl::simd::type_of<T>()),                                         \
                #name " takes this element type only with a count, not with a mask"); \
  PYACL_COMPUTE(name, op, a, b, scalar, repeats)

// The trailing arguments declare the sources, which `a`, `b` and `scalar` then name.
#define PYACL_BOTH_FORMS(name, op, Params, a, b, scalar, ...)                                  \
  template <class T>                                                                           \
  void name(const LocalTensor<T>& dst, __VA_ARGS__, int32_t count) {                           \
    PYACL_COMPUTE(name, op, a, b, scalar, count);                                              \
  }                                                                                            \
  template <class T, bool isSetMask = true>                                                    \
  void name(const LocalTensor<T>& dst, __VA_ARGS__, pyacl::simd::LaneMask mask, uint8_t times, \
            const Params& params) {                                                            \
    PYACL_COMPUTE_REPEATS(                                                                     \
        name, op, a, b, scalar,                                                                \
        pyacl::simd::repeats_of(pyacl::simd::mask_if(isSetMask, mask), times, params));        \
  }

// One for each kind of Operands.
#define PYACL_Binary(name, op)                                                                  \
  PYACL_BOTH_FORMS(name, op, BinaryRepeatParams, src0.pyacl_data(), src1.pyacl_data(), nullptr, \
                   const LocalTensor<T>& src0, const LocalTensor<T>& src1)
#define PYACL_WithScalar(name, op)                                                 \
  PYACL_BOTH_FORMS(name, op, UnaryRepeatParams, src.pyacl_data(), nullptr, &value, \
                   const LocalTensor<T>& src, pyacl::simd::Scalar<T> value)
#define PYACL_Unary(name, op)                                                       \
  PYACL_BOTH_FORMS(name, op, UnaryRepeatParams, src.pyacl_data(), nullptr, nullptr, \
                   const LocalTensor<T>& src)
#define PYACL_Fill(name, op)                                                                     \
  template <class T>                                                                             \
  void name(const LocalTensor<T>& dst, pyacl::simd::Scalar<T> value, int32_t count) {            \
    PYACL_COMPUTE(name, op, nullptr, nullptr, &value, count);                                    \
  }                                                                                              \
  template <class T, bool isSetMask = true>                                                      \
  void name(const LocalTensor<T>& dst, pyacl::simd::Scalar<T> value, pyacl::simd::LaneMask mask, \
            uint8_t times, uint16_t block_stride, uint8_t repeat_stride) {                       \
    const pyacl::simd::Repeats repeats{                                                          \
        pyacl::simd::mask_if(isSetMask, mask), times, {block_stride, repeat_stride}, {}, {}};    \
    PYACL_COMPUTE_REPEATS(name, op, nullptr, nullptr, &value, repeats);                          \
  }
#define PYACL_ROW(name, operands, ...) PYACL_##operands(name, k##name)
PYACL_ELEMENTWISE(PYACL_ROW)

#undef PYACL_ROW
#undef PYACL_Fill
#undef PYACL_Unary
#undef PYACL_WithScalar
#undef PYACL_Binary
#undef PYACL_BOTH_FORMS
#undef PYACL_COMPUTE_REPEATS
#undef PYACL_COMPUTE

}  // namespace AscendC
