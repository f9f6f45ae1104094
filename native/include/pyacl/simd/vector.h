// The vector operations of the C++ API. Each takes a count, or a mask and a number of repeats.
#pragma once

#include "pyacl/simd/tensor.h"

namespace AscendC {

using pyacl::simd::RoundMode;

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat, uint8_t src_repeat)
      : dstBlkStride(dst_block),
        srcBlkStride(src_block),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat) {}

  uint16_t dstBlkStride = 1, srcBlkStride = 1;
  uint8_t dstRepStride = 8, srcRepStride = 8;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat,
                     uint8_t src0_repeat, uint8_t src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}

  uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
  uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
};

}  // namespace AscendC

namespace pyacl::simd {

inline Repeats repeats_of(LaneMask mask, uint8_t times, const AscendC::UnaryRepeatParams& p) {
  return {mask, times, {p.dstBlkStride, p.dstRepStride}, {p.srcBlkStride, p.srcRepStride}, {}};
}

inline Repeats repeats_of(LaneMask mask, uint8_t times, const AscendC::BinaryRepeatParams& p) {
  return {mask,
          times,
          {p.dstBlkStride, p.dstRepStride},
          {p.src0BlkStride, p.src0RepStride},
          {p.src1BlkStride, p.src1RepStride}};
}

}  // namespace pyacl::simd

namespace AscendC {

#define PYACL_COMPUTE(name, op, a, b, scalar, extent)                                          \
  PYACL_REQUIRE_TYPE(name, op, T);                                                             \
  pyacl::simd::compute(                                                                        \
      {#name, pyacl::simd::Op::op, pyacl::simd::type_of<T>(), dst.pyacl_data(), a, b, scalar}, \
      extent)

#define PYACL_COMPUTE_REPEATS(name, op, a, b, scalar, repeats)                        \
  static_assert(isSetMask, #name ": the emulator lacks isSetMask = false");           \
  static_assert(!(pyacl::simd::instruction(pyacl::simd::Op::op).count_only_types &    \
                  pyacl::simd::type_of<T>()),                                         \
                #name " takes this element type only with a count, not with a mask"); \
  PYACL_COMPUTE(name, op, a, b, scalar, repeats)

// The trailing arguments declare the sources, which `a`, `b` and `scalar` then name.
#define PYACL_BOTH_FORMS(name, op, Params, a, b, scalar, ...)                                    \
  template <class T>                                                                             \
  void name(const LocalTensor<T>& dst, __VA_ARGS__, int32_t count) {                             \
    PYACL_COMPUTE(name, op, a, b, scalar, count);                                                \
  }                                                                                              \
  template <class T, bool isSetMask = true>                                                      \
  void name(const LocalTensor<T>& dst, __VA_ARGS__, pyacl::simd::LaneMask mask, uint8_t times,   \
            const Params& params) {                                                              \
    PYACL_COMPUTE_REPEATS(name, op, a, b, scalar, pyacl::simd::repeats_of(mask, times, params)); \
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
    const pyacl::simd::Repeats repeats{mask, times, {block_stride, repeat_stride}, {}, {}};      \
    PYACL_COMPUTE_REPEATS(name, op, nullptr, nullptr, &value, repeats);                          \
  }
// These differ in their parameters, and are written out below.
#define PYACL_Conversion(name, op)
#define PYACL_Reduction(name, op)

#define PYACL_ROW(name, operands, ...) PYACL_##operands(name, k##name)
PYACL_INSTRUCTIONS(PYACL_ROW)

#undef PYACL_ROW
#undef PYACL_Reduction
#undef PYACL_Conversion
#undef PYACL_Fill
#undef PYACL_Unary
#undef PYACL_WithScalar
#undef PYACL_Binary
#undef PYACL_BOTH_FORMS
#undef PYACL_COMPUTE_REPEATS
#undef PYACL_COMPUTE

template <class To, class From>
void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode,
          uint32_t count) {
  constexpr auto to = pyacl::simd::type_of<To>(), from = pyacl::simd::type_of<From>();
  static_assert(pyacl::simd::instruction(pyacl::simd::Op::kCast).takes(__NPU_ARCH__, from) &&
                    pyacl::simd::cast_modes(__NPU_ARCH__, from, to) != 0,
                "Cast does not convert this pair of types: go through half for 8-bit integers, "
                "and through float otherwise");
  pyacl::simd::cast(to, dst.pyacl_data(), from, src.pyacl_data(), mode, count);
}

#define PYACL_REDUCE(name, with_index)                                                       \
  static_assert(pyacl::simd::instruction(pyacl::simd::Op::k##name)                           \
                    .takes(__NPU_ARCH__, pyacl::simd::type_of<T>()),                         \
                #name " takes half or float");                                               \
  pyacl::simd::reduce(pyacl::simd::Op::k##name, pyacl::simd::type_of<T>(), dst.pyacl_data(), \
                      src.pyacl_data(), scratch.pyacl_data(), count, with_index)

template <class T>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               int32_t count, bool calIndex = false) {
  PYACL_REDUCE(ReduceMax, calIndex);
}

template <class T>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               int32_t count, bool calIndex = false) {
  PYACL_REDUCE(ReduceMin, calIndex);
}

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               int32_t count) {
  PYACL_REDUCE(ReduceSum, false);
}

#undef PYACL_REDUCE

}  // namespace AscendC
