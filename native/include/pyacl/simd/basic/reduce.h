// Reductions of tensors, under their new names and their old ones.
#pragma once

#include "pyacl/simd/basic/reorder.h"
#include "pyacl/simd/runtime/reduction.h"

namespace AscendC {

using pyacl::simd::ReduceOrder;
enum class ReduceType { NONE = -1, SUM, MAX, MIN };

// To one value

#define PYACL_REDUCE(name)                                                                         \
  template <class T>                                                                               \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                  \
            const LocalTensor<T>& sharedTmpBuffer, int32_t count, bool calIndex = false) {         \
    PYACL_TENSOR_CALL(name, k##name, dst, src);                                                    \
    pyacl::simd::reduce(call, sharedTmpBuffer.pyacl_data(), count, calIndex, true);                \
  }                                                                                                \
  template <class T>                                                                               \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                  \
            const LocalTensor<T>& sharedTmpBuffer, pyacl::simd::LaneMask mask, int32_t repeatTime, \
            int32_t srcRepStride, bool calIndex = false) {                                         \
    PYACL_TENSOR_CALL(name, k##name, dst, src);                                                    \
    PYACL_REQUIRE_MASK_FORM(name, k##name);                                                        \
    pyacl::simd::reduce(call, sharedTmpBuffer.pyacl_data(), mask, repeatTime, srcRepStride,        \
                        calIndex);                                                                 \
  }
PYACL_REDUCE(ReduceMax)
PYACL_REDUCE(ReduceMin)
#undef PYACL_REDUCE

template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<T>& sharedTmpBuffer, int32_t count) {
  PYACL_TENSOR_CALL(ReduceSum, kReduceSum, dst, src);
  pyacl::simd::reduce(call, sharedTmpBuffer.pyacl_data(), count, false, isSetMask);
}

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<T>& sharedTmpBuffer, pyacl::simd::LaneMask mask,
               int32_t repeatTime, int32_t srcRepStride) {
  PYACL_TENSOR_CALL(ReduceSum, kReduceSum, dst, src);
  PYACL_REQUIRE_MASK_FORM(ReduceSum, kReduceSum);
  pyacl::simd::reduce(call, sharedTmpBuffer.pyacl_data(), mask, repeatTime, srcRepStride, false);
}

}  // namespace AscendC

namespace pyacl::simd {

// Calls the row that comes `kType` after `kSum`.
template <Op kSum, AscendC::ReduceType kType, bool kSetsMask, class D, class S>
void reduce_tensor(const char* api, const AscendC::LocalTensor<D>& dst,
                   const AscendC::LocalTensor<S>& src, ReduceRepeats repeats,
                   ReduceOrder order = {}) {
  constexpr bool kIsSum = kType == AscendC::ReduceType::SUM;
  static_assert(kIsSum || (kType != AscendC::ReduceType::NONE && kSum != Op::kPairReduceSum),
                "pairs are reduced by ReduceType::SUM, and blocks and repeats also by MAX or MIN");
  constexpr Op kOp = Op(int(kSum) + int(kType));
  constexpr Type kFrom = type_of<AscendC::PrimT<S>>(), kTo = type_of<AscendC::PrimT<D>>();
  static_assert(instruction(kOp).takes(Api::kTensor, __NPU_ARCH__, kFrom),
                "this reduction does not take this element type on this architecture: Cast to "
                "one that it takes");
  static_assert(kTo == (kIsSum && kFrom & (kInt16 | kUint16) ? kFrom << 1 : kFrom),
                "a reduction keeps the element type, but sums of 16-bit integers have 32 bits");
  repeats.mask.is_placeholder = !kSetsMask;
  reduce_groups(call_on(api, kOp, dst, src), repeats, order);
}

}  // namespace pyacl::simd

namespace AscendC {

// To a value for each repeat, block or pair. Some of the old names take the mask after the repeats.

#define PYACL_MASK_FIRST pyacl::simd::LaneMask mask, int32_t repeatTime
#define PYACL_MASK_SECOND int32_t repeatTime, pyacl::simd::LaneMask mask
#define PYACL_STRIDES int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride
#define PYACL_REDUCE(name, sum_op, type, order)                         \
  pyacl::simd::reduce_tensor<pyacl::simd::Op::sum_op, type, isSetMask>( \
      #name, dst, src, {mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride}, order)

template <ReduceType reduceType, class T, class U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, PYACL_MASK_FIRST,
                  PYACL_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  PYACL_REDUCE(ReduceRepeat, kRepeatReduceSum, reduceType, order);
}

template <ReduceType reduceType, class T, class U, bool isSetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, PYACL_MASK_FIRST,
                     PYACL_STRIDES) {
  PYACL_REDUCE(ReduceDataBlock, kBlockReduceSum, reduceType, {});
}

template <ReduceType reduceType, class T, class U, bool isSetMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, PYACL_MASK_FIRST,
                    PYACL_STRIDES) {
  PYACL_REDUCE(ReducePairElem, kPairReduceSum, reduceType, {});
}

template <class T, bool isSetMask = true, class U = T>
void WholeReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, PYACL_MASK_FIRST,
                    PYACL_STRIDES) {
  PYACL_REDUCE(WholeReduceSum, kRepeatReduceSum, ReduceType::SUM, {});
}

// A repeat has one result, so the destination's block stride means nothing.
template <class T, bool isSetMask = true, class U = T>
void RepeatReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, int32_t repeatTime,
                     int32_t mask, int32_t /*dstBlkStride*/, int32_t srcBlkStride,
                     int32_t dstRepStride, int32_t srcRepStride) {
  PYACL_REDUCE(RepeatReduceSum, kRepeatReduceSum, ReduceType::SUM, {});
}

#define PYACL_WHOLE(name, type)                                                                    \
  template <class T, bool isSetMask = true>                                                        \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, PYACL_MASK_FIRST, PYACL_STRIDES, \
            ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                  \
    PYACL_REDUCE(name, kRepeatReduceSum, ReduceType::type, order);                                 \
  }
PYACL_WHOLE(WholeReduceMax, MAX)
PYACL_WHOLE(WholeReduceMin, MIN)

#define PYACL_PARTS(name, sum_op, type)                                              \
  template <class T, bool isSetMask = true>                                          \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, PYACL_MASK_SECOND, \
            PYACL_STRIDES) {                                                         \
    PYACL_REDUCE(name, sum_op, ReduceType::type, {});                                \
  }
PYACL_PARTS(BlockReduceSum, kBlockReduceSum, SUM)
PYACL_PARTS(BlockReduceMax, kBlockReduceSum, MAX)
PYACL_PARTS(BlockReduceMin, kBlockReduceSum, MIN)
PYACL_PARTS(PairReduceSum, kPairReduceSum, SUM)

#undef PYACL_PARTS
#undef PYACL_WHOLE
#undef PYACL_REDUCE
#undef PYACL_STRIDES
#undef PYACL_MASK_SECOND
#undef PYACL_MASK_FIRST

// The special registers. The forms on integers give their bits.

#define PYACL_LAST_SUM(name)                                                                       \
  template <class T>                                                                               \
  T name() {                                                                                       \
    static_assert(pyacl::simd::type_of<T>() & pyacl::simd::kFloats, #name " gives half or float"); \
    return pyacl::simd::from_bits<T>(pyacl::simd::last_sum(#name, pyacl::simd::type_of<T>()));     \
  }                                                                                                \
  inline int64_t name() { return pyacl::simd::last_sum(#name, pyacl::simd::kOther); }
PYACL_LAST_SUM(GetReduceRepeatSumSpr)
PYACL_LAST_SUM(GetAccVal)
#undef PYACL_LAST_SUM

#define PYACL_LAST_EXTREMUM(name, Result)                                                   \
  template <class T>                                                                        \
  void name(Result& maxMinValue, Result& maxMinIndex) {                                     \
    static_assert(__NPU_ARCH__ == 2201 && pyacl::simd::type_of<T>() & pyacl::simd::kFloats, \
                  #name " gives half or float, and only on dav-2201");                      \
    const auto last = pyacl::simd::last_extremum(#name, pyacl::simd::type_of<T>());         \
    maxMinValue = pyacl::simd::from_bits<Result>(last.value);                               \
    maxMinIndex = pyacl::simd::from_bits<Result>(last.index);                               \
  }
PYACL_LAST_EXTREMUM(GetReduceRepeatMaxMinSpr, T)
PYACL_LAST_EXTREMUM(GetReduceRepeatMaxMinSpr, uint32_t)
PYACL_LAST_EXTREMUM(GetReduceMaxMinCount, T)
PYACL_LAST_EXTREMUM(GetReduceMaxMinCount, uint32_t)
#undef PYACL_LAST_EXTREMUM

}  // namespace AscendC
