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

// The trailing arguments declare the sources, which `a`, `b` and `scalar` then name.
#define PYACL_BOTH_FORMS(name, op, Params, a, b, scalar, ...)                                  \
  template <class T>                                                                           \
  void name(const LocalTensor<T>& dst, __VA_ARGS__, int32_t count) {                           \
    PYACL_COMPUTE(name, op, a, b, scalar, count);                                              \
  }                                                                                            \
  template <class T, bool isSetMask = true>                                                    \
  void name(const LocalTensor<T>& dst, __VA_ARGS__, pyacl::simd::LaneMask mask, uint8_t times, \
            const Params& params) {                                                            \
    static_assert(isSetMask, #name ": the emulator lacks isSetMask = false");                  \
    static_assert(sizeof(T) > 1, #name ": a mask has too few bits for 8-bit elements");        \
    PYACL_COMPUTE(name, op, a, b, scalar, pyacl::simd::repeats_of(mask, times, params));       \
  }

#define PYACL_BINARY(name, op)                                                                  \
  PYACL_BOTH_FORMS(name, op, BinaryRepeatParams, src0.pyacl_data(), src1.pyacl_data(), nullptr, \
                   const LocalTensor<T>& src0, const LocalTensor<T>& src1)
#define PYACL_WITH_SCALAR(name, op)                                                \
  PYACL_BOTH_FORMS(name, op, UnaryRepeatParams, src.pyacl_data(), nullptr, &value, \
                   const LocalTensor<T>& src, pyacl::simd::Scalar<T> value)
#define PYACL_UNARY(name, op)                                                       \
  PYACL_BOTH_FORMS(name, op, UnaryRepeatParams, src.pyacl_data(), nullptr, nullptr, \
                   const LocalTensor<T>& src)

PYACL_BINARY(Add, kAdd)
PYACL_BINARY(Sub, kSub)
PYACL_BINARY(Mul, kMul)
PYACL_BINARY(Div, kDiv)
PYACL_BINARY(Max, kMax)
PYACL_BINARY(Min, kMin)
PYACL_WITH_SCALAR(Adds, kAdd)
PYACL_WITH_SCALAR(Muls, kMul)
PYACL_WITH_SCALAR(Maxs, kMax)
PYACL_WITH_SCALAR(Mins, kMin)
PYACL_UNARY(Abs, kAbs)
PYACL_UNARY(Relu, kRelu)
PYACL_UNARY(Exp, kExp)
PYACL_UNARY(Ln, kLn)
PYACL_UNARY(Sqrt, kSqrt)
PYACL_UNARY(Rsqrt, kRsqrt)
PYACL_UNARY(Reciprocal, kReciprocal)

template <class T>
void Duplicate(const LocalTensor<T>& dst, pyacl::simd::Scalar<T> value, int32_t count) {
  PYACL_COMPUTE(Duplicate, kDuplicate, nullptr, nullptr, &value, count);
}

template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, pyacl::simd::Scalar<T> value, pyacl::simd::LaneMask mask,
               uint8_t times, uint16_t block_stride, uint8_t repeat_stride) {
  static_assert(isSetMask, "Duplicate: the emulator lacks isSetMask = false");
  static_assert(sizeof(T) > 1, "Duplicate: a mask has too few bits for 8-bit elements");
  const pyacl::simd::Repeats repeats{mask, times, {block_stride, repeat_stride}, {}, {}};
  PYACL_COMPUTE(Duplicate, kDuplicate, nullptr, nullptr, &value, repeats);
}

#undef PYACL_UNARY
#undef PYACL_WITH_SCALAR
#undef PYACL_BINARY
#undef PYACL_BOTH_FORMS
#undef PYACL_COMPUTE

template <class To, class From>
void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode,
          uint32_t count) {
  constexpr auto to = pyacl::simd::type_of<To>(), from = pyacl::simd::type_of<From>();
  static_assert(pyacl::simd::cast_modes(__NPU_ARCH__, from, to) != 0,
                "Cast does not convert this pair of types: go through half for 8-bit integers, "
                "and through float otherwise");
  pyacl::simd::cast(to, dst.pyacl_data(), from, src.pyacl_data(), mode, count);
}

#define PYACL_REDUCE(name, op, with_index)                                                     \
  static_assert(pyacl::simd::type_of<T>() & (pyacl::simd::kHalf | pyacl::simd::kFloat),        \
                #name " takes half or float");                                                 \
  pyacl::simd::reduce(#name, pyacl::simd::Op::op, pyacl::simd::type_of<T>(), dst.pyacl_data(), \
                      src.pyacl_data(), scratch.pyacl_data(), count, with_index)

template <class T>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               int32_t count, bool calIndex = false) {
  PYACL_REDUCE(ReduceMax, kMax, calIndex);
}

template <class T>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               int32_t count, bool calIndex = false) {
  PYACL_REDUCE(ReduceMin, kMin, calIndex);
}

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               int32_t count) {
  PYACL_REDUCE(ReduceSum, kAdd, false);
}

#undef PYACL_REDUCE

}  // namespace AscendC
