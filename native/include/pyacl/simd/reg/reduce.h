// AscendC::Reg: reductions and histograms.
#pragma once

#include "pyacl/simd/basic/reduce.h"
#include "pyacl/simd/reg/tensor.h"

namespace AscendC {

namespace Reg {

using AscendC::ReduceType;

enum class PairReduce { SUM };
enum class HistogramsBinType { BIN0, BIN1, BIN2, BIN3, BIN4, BIN5, BIN6, BIN7 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };

// A reference stands in for the vendor's copy of srcReg, which the library does not need.
#define PYACL_REDUCE(name, of)                                                                  \
  template <ReduceType type = ReduceType::SUM, class T = DefaultType, class U = DefaultType,    \
            MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>                      \
  void name(S& dstReg, const V& srcReg, MaskReg mask) {                                         \
    namespace simd = pyacl::simd;                                                               \
    using Result = simd::ElementOf<T, S>;                                                       \
    using Source = simd::ElementOf<U, V>;                                                       \
    PYACL_REQUIRE_TYPE(name, kReg, kSumOf##of, Source);                                         \
    static_assert(type != ReduceType::NONE, #name " takes ReduceType::SUM, MAX or MIN");        \
    static_assert(mode == MaskMergeMode::ZEROING, #name " has only MaskMergeMode::ZEROING");    \
    static_assert(                                                                              \
        S::REG_NUM == V::REG_NUM && (type == ReduceType::SUM ? simd::kIsSumOf<Result, Source>   \
                                                             : std::is_same_v<Result, Source>), \
        #name " keeps the register's type, but a sum of 16-bit integers has 32 bits");          \
    simd::reduce_lanes(type == ReduceType::SUM   ? simd::Op::kSumOf##of                         \
                       : type == ReduceType::MAX ? simd::Op::kMaxOf##of                         \
                                                 : simd::Op::kMinOf##of,                        \
                       simd::operand(dstReg), simd::operand(srcReg), mask.bits);                \
  }
PYACL_REDUCE(Reduce, Lanes)
PYACL_REDUCE(ReduceDataBlock, Blocks)
#undef PYACL_REDUCE

template <ReduceType type, class T, MaskMergeMode mode, class U>
void ReduceDataBlock(U& dstReg, const U& srcReg, MaskReg mask) {
  ReduceDataBlock<type, T, T, mode>(dstReg, srcReg, mask);
}

template <PairReduce type = PairReduce::SUM, class T = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class U>
void PairReduceElem(U& dstReg, const U& srcReg, MaskReg mask) {
  namespace simd = pyacl::simd;
  using Element = simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(PairReduceElem, kReg, kSumOfPairs, Element);
  static_assert(mode == MaskMergeMode::ZEROING, "PairReduceElem has only MaskMergeMode::ZEROING");
  simd::reduce_lanes(simd::Op::kSumOfPairs, simd::operand(dstReg), simd::operand(srcReg),
                     mask.bits);
}

template <class T = DefaultType, class U = DefaultType, HistogramsBinType mode, HistogramsType type,
          class S, class V>
void Histograms(V& dstReg, S& srcReg, MaskReg& mask) {
  namespace simd = pyacl::simd;
  using Source = simd::ElementOf<T, S>;
  PYACL_REQUIRE_TYPE(Histograms, kReg, kFrequencyHistogram, Source);
  static_assert(std::is_same_v<simd::ElementOf<U, V>, uint16_t>, "Histograms counts in uint16_t");
  static_assert(mode <= HistogramsBinType::BIN1, "Histograms has only BIN0 and BIN1 on dav-3510");
  simd::add_to_histogram(type == HistogramsType::FREQUENCY ? simd::Op::kFrequencyHistogram
                                                           : simd::Op::kCumulativeHistogram,
                         simd::operand(dstReg), simd::operand(srcReg), mask.bits,
                         mode == HistogramsBinType::BIN1);
}

}  // namespace Reg
}  // namespace AscendC
