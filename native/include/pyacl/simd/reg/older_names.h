// The names that loads, stores, masks and reductions had when AscendC::Reg was MicroAPI.
#pragma once

#include "pyacl/simd/reg/elementwise.h"
#include "pyacl/simd/reg/load.h"
#include "pyacl/simd/reg/masks.h"
#include "pyacl/simd/reg/rearrange.h"
#include "pyacl/simd/reg/reduce.h"
#include "pyacl/simd/reg/store.h"

namespace AscendC::Reg {

// Every overload of `name`: without template arguments, and with a type and then options.
#define PYACL_OLDER_NAME(older, name)                                 \
  template <int&..., class... A>                                      \
  auto older(A&&... a) -> decltype(Reg::name(a...)) {                 \
    Reg::name(a...);                                                  \
  }                                                                   \
  template <class T, auto... kOptions, class... A>                    \
  auto older(A&&... a) -> decltype(Reg::name<T, kOptions...>(a...)) { \
    Reg::name<T, kOptions...>(a...);                                  \
  }
PYACL_OLDER_NAME(DataCopy, LoadAlign)
PYACL_OLDER_NAME(DataCopy, StoreAlign)
PYACL_OLDER_NAME(DataCopyUnAlignPre, LoadUnAlignPre)
PYACL_OLDER_NAME(DataCopyUnAlign, LoadUnAlign)
PYACL_OLDER_NAME(DataCopyUnAlign, StoreUnAlign)
PYACL_OLDER_NAME(DataCopyUnAlignPost, StoreUnAlignPost)
PYACL_OLDER_NAME(DataCopyGatherB, GatherB)
PYACL_OLDER_NAME(GatherMask, Squeeze)
PYACL_OLDER_NAME(PrefixSum, Unsqueeze)
PYACL_OLDER_NAME(Copy, Move)
PYACL_OLDER_NAME(MaskMov, Move)
PYACL_OLDER_NAME(MaskInterleave, Interleave)
PYACL_OLDER_NAME(MaskDeInterleave, DeInterleave)
#undef PYACL_OLDER_NAME

template <class T0 = DefaultType, class T1, class T2 = DefaultType, class T3, class T4>
void DataCopyGather(T3& dstReg, T1* baseAddr, T4& index, MaskReg& mask) {
  Gather<T0, T1, T2>(dstReg, baseAddr, index, mask);
}

template <class T = DefaultType, class U = DefaultType, class S, class V>
void DataCopyScatter(T* baseAddr, S& srcReg, V& index, MaskReg& mask) {
  Scatter<T, U>(baseAddr, srcReg, index, mask);
}

#define PYACL_OLDER_LOGIC(older, name)                                           \
  inline void older(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask) { \
    name(dst, src0, src1, mask);                                                 \
  }
PYACL_OLDER_LOGIC(MaskAnd, And)
PYACL_OLDER_LOGIC(MaskOr, Or)
PYACL_OLDER_LOGIC(MaskXor, Xor)
PYACL_OLDER_LOGIC(MaskSel, Select)
#undef PYACL_OLDER_LOGIC

inline void MaskNot(MaskReg& dst, MaskReg& src, MaskReg& mask) { Not(dst, src, mask); }

template <HighLowPart part = HighLowPart::LOWEST>
void MaskPack(MaskReg& dst, MaskReg& src) {
  Pack<part>(dst, src);
}

template <HighLowPart part = HighLowPart::LOWEST>
void MaskUnPack(MaskReg& dst, MaskReg& src) {
  UnPack<part>(dst, src);
}

template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class S, class V>
void ReduceSum(S& dstReg, const V& srcReg, MaskReg mask) {
  Reduce<ReduceType::SUM, T, U, mode>(dstReg, srcReg, mask);
}

#define PYACL_OLDER_REDUCTION(older, ...)                                                \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U> \
  void older(U& dstReg, const U& srcReg, MaskReg mask) {                                 \
    __VA_ARGS__(dstReg, srcReg, mask);                                                   \
  }
PYACL_OLDER_REDUCTION(ReduceMax, Reduce<ReduceType::MAX, T, T, mode>)
PYACL_OLDER_REDUCTION(ReduceMin, Reduce<ReduceType::MIN, T, T, mode>)
PYACL_OLDER_REDUCTION(ReduceSumWithDataBlock, ReduceDataBlock<ReduceType::SUM, T, mode>)
PYACL_OLDER_REDUCTION(ReduceMaxWithDataBlock, ReduceDataBlock<ReduceType::MAX, T, mode>)
PYACL_OLDER_REDUCTION(ReduceMinWithDataBlock, ReduceDataBlock<ReduceType::MIN, T, mode>)
PYACL_OLDER_REDUCTION(PairReduceSum, PairReduceElem<PairReduce::SUM, T, mode>)
#undef PYACL_OLDER_REDUCTION

}  // namespace AscendC::Reg

// Of the device compiler's own vector functions, there is only the one that fills with a scalar.
inline constexpr std::integral_constant<AscendC::Reg::MaskMergeMode,
                                        AscendC::Reg::MaskMergeMode::MERGING>
    MODE_MERGING;
inline constexpr std::integral_constant<AscendC::Reg::MaskMergeMode,
                                        AscendC::Reg::MaskMergeMode::ZEROING>
    MODE_ZEROING;

template <class T, class U, class Mode>
void vdup(AscendC::Reg::RegTensor<T>& dst, U value, vector_bool mask, Mode) {
  AscendC::Reg::Duplicate<T, Mode::value>(dst, value, mask);
}
