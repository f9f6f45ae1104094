// The reductions of the high-level API, and CumSum.
#pragma once

#include "pyacl/simd/basic/reorder.h"
#include "pyacl/simd/runtime/advanced_reorder.h"

namespace AscendC {

struct SumParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

struct MeanParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

// A is an axis that stays, and R one that is reduced.
namespace Pattern::Reduce {
// clang-format off
struct R {}; struct RA {}; struct AR {}; struct ARA {}; struct ARAR {}; struct ARARA {};
struct ARARAR {}; struct ARARARA {}; struct ARARARAR {}; struct ARARARARA {}; struct RAR {};
struct RARA {}; struct RARAR {}; struct RARARA {}; struct RARARAR {}; struct RARARARA {};
// clang-format on
}  // namespace Pattern::Reduce

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};

struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

#define PYACL_SUMS(TMP, tmp, ...)                                                                  \
  template <class T, int32_t reduceDim = -1, bool isReuseSource = false,                           \
            bool isBasicBlock = false>                                                             \
  void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() const SumParams& params) {  \
    static_assert(reduceDim == -1, "Sum reduces only the last axis: leave reduceDim at -1");       \
    PYACL_TENSOR_CALL(Sum, kAdvSum, dst, src);                                                     \
    pyacl::simd::sum_rows(call, tmp, {params.outter, params.n, params.inner}, call.type);          \
  }                                                                                                \
  template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false,     \
            int32_t reduceDim = -1>                                                                \
  void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                  \
            TMP() const MeanParams& params) {                                                      \
    static_assert(reduceDim == -1, "Mean reduces only the last axis: leave reduceDim at -1");      \
    static_assert(std::is_same_v<accType, T> || std::is_same_v<accType, float>,                    \
                  "Mean's accType is T or float");                                                 \
    PYACL_TENSOR_CALL(Mean, kAdvMean, dst, src);                                                   \
    pyacl::simd::sum_rows(call, tmp, {params.outter, params.n, params.inner},                      \
                          pyacl::simd::type_of<accType>());                                        \
  }                                                                                                \
  template <class T, bool isReuseSource = false>                                                   \
  void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0,                         \
                    const LocalTensor<T>& src1, TMP() uint32_t calCount) {                         \
    PYACL_TENSOR_CALL(ReduceXorSum, kAdvReduceXorSum, dst, src0);                                  \
    pyacl::simd::sum_of_xor(call, src1.pyacl_data(), tmp, calCount, isReuseSource);                \
  }                                                                                                \
  template <class T, const CumSumConfig& config = defaultCumSumConfig>                             \
  void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src, \
              TMP() const CumSumInfo& info) {                                                      \
    constexpr bool kIsSklansky = config.algorithm == CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY;   \
    static_assert(!kIsSklansky || __NPU_ARCH__ == 3510, "CumSum by Sklansky needs dav-3510");      \
    PYACL_TENSOR_CALL(CumSum, kAdvCumSum, dst, src);                                               \
    void* const row = config.outputLastRow ? lastRow.pyacl_data() : nullptr;                       \
    pyacl::simd::cumulative_sum(call, config.outputLastRow ? &row : nullptr, tmp, info.outter,     \
                                info.inner, config.isLastAxis, kIsSklansky);                       \
  }
PYACL_EITHER_TMP(PYACL_SUMS, )
#undef PYACL_SUMS

#define PYACL_BY_PATTERN(TMP, tmp, name)                                                           \
  template <class T, class pattern, bool isReuseSource = false>                                    \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() const uint32_t srcShape[], \
            bool srcInnerPad) {                                                                    \
    constexpr bool kIsLastAxis = std::is_same_v<pattern, Pattern::Reduce::AR>;                     \
    static_assert(kIsLastAxis || std::is_same_v<pattern, Pattern::Reduce::RA>,                     \
                  #name " takes Pattern::Reduce::AR or RA");                                       \
    PYACL_TENSOR_CALL(name, kAdv##name, dst, src);                                                 \
    pyacl::simd::reduce_axis(call, tmp, srcShape, kIsLastAxis, srcInnerPad, isReuseSource);        \
  }
PYACL_EITHER_TMP(PYACL_BY_PATTERN, ReduceSum)
PYACL_EITHER_TMP(PYACL_BY_PATTERN, ReduceMean)
PYACL_EITHER_TMP(PYACL_BY_PATTERN, ReduceProd)
PYACL_EITHER_TMP(PYACL_BY_PATTERN, ReduceMax)
PYACL_EITHER_TMP(PYACL_BY_PATTERN, ReduceMin)
PYACL_EITHER_TMP(PYACL_BY_PATTERN, ReduceAny)
PYACL_EITHER_TMP(PYACL_BY_PATTERN, ReduceAll)
#undef PYACL_BY_PATTERN

}  // namespace AscendC
