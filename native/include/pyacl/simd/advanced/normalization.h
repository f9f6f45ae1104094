// LayerNorm and its gradients, the other normalisations, and Welford's running variance.
#pragma once

#include "pyacl/simd/advanced/common.h"
#include "pyacl/simd/runtime/normalization.h"
#include "pyacl/tiling/reduce_pattern.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};
constexpr LayerNormConfig GetLayerNormNormalConfig() { return {}; }
inline constexpr LayerNormConfig LNCFG_NORM{};

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};
constexpr NormalizeConfig GetNormalizeConfig(bool isNoBeta, bool isNoGamma) {
  return {ReducePattern::AR, -1, isNoBeta, isNoGamma};
}
inline constexpr NormalizeConfig NLCFG_NORM = GetNormalizeConfig(false, false);
inline constexpr NormalizeConfig NLCFG_NOBETA = GetNormalizeConfig(true, false);
inline constexpr NormalizeConfig NLCFG_NOGAMMA = GetNormalizeConfig(false, true);
inline constexpr NormalizeConfig NLCFG_NOOPT = GetNormalizeConfig(true, true);

struct NormalizePara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};

struct WelfordUpdateConfig {
  constexpr WelfordUpdateConfig(bool inplace) : isInplace(inplace) {}
  bool isInplace;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG{false};

struct WelfordFinalizeConfig {
  constexpr WelfordFinalizeConfig(bool corrects) : isCorrection(corrects) {}
  bool isCorrection;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG{false};

struct WelfordFinalizePara {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t headCount;
  uint32_t headCountLength;
  uint32_t tailCount;
  uint32_t tailCountLength;
  float abRec;
  float rRec;
#if __NPU_ARCH__ == 3510
  float rRecWithCorrection;
#endif
};

#define PYACL_TENSOR const LocalTensor<T>&
#define PYACL_FLOATS const LocalTensor<float>&
#define PYACL_SIX_TENSORS                                                        \
  PYACL_TENSOR output, PYACL_TENSOR mean, PYACL_TENSOR variance, PYACL_TENSOR x, \
      PYACL_TENSOR gamma, PYACL_TENSOR beta
#define PYACL_NORM_CALL(tmp, ...) \
  {tmp, output, mean, variance, x, gamma, beta, float(epsilon), __VA_ARGS__}

#define PYACL_NORMS(TMP, tmp, ...)                                                                 \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false>                        \
  void BatchNorm(PYACL_SIX_TENSORS, TMP() T epsilon, const BatchNormTiling& tiling) {              \
    PYACL_REQUIRE_ADV_TYPE(BatchNorm, T);                                                          \
    pyacl::simd::batch_norm(PYACL_NORM_CALL(tmp, false, isBasicBlock), tiling);                    \
  }                                                                                                \
  template <class T, bool isReuseSource = false>                                                   \
  void GroupNorm(PYACL_SIX_TENSORS, TMP() T epsilon, const GroupNormTiling& tiling) {              \
    PYACL_REQUIRE_ADV_TYPE(GroupNorm, T);                                                          \
    pyacl::simd::group_norm(PYACL_NORM_CALL(tmp, isReuseSource), tiling);                          \
  }                                                                                                \
  template <class T, bool isReuseSource = false>                                                   \
  void LayerNorm(PYACL_SIX_TENSORS, TMP() T epsilon, const LayerNormTiling& tiling) {              \
    static_assert(pyacl::simd::type_of<T>() & pyacl::simd::kFloats,                                \
                  "LayerNorm with a LayerNormTiling takes only half and float");                   \
    pyacl::simd::layer_norm(PYACL_NORM_CALL(tmp, isReuseSource), tiling);                          \
  }                                                                                                \
  template <class T, bool isReuseSrc = false, bool isBasicBlock = false>                           \
  void DeepNorm(PYACL_TENSOR output, PYACL_TENSOR mean, PYACL_TENSOR variance, PYACL_TENSOR x,     \
                PYACL_TENSOR gx, PYACL_TENSOR beta, PYACL_TENSOR gamma, TMP() T alpha, T epsilon,  \
                const DeepNormTiling& tiling) {                                                    \
    PYACL_REQUIRE_ADV_TYPE(DeepNorm, T);                                                           \
    pyacl::simd::deep_norm(PYACL_NORM_CALL(tmp, isReuseSrc, isBasicBlock), gx, float(alpha),       \
                           tiling);                                                                \
  }                                                                                                \
  template <class T, bool isBasicBlock = false>                                                    \
  void RmsNorm(PYACL_TENSOR dst, PYACL_TENSOR src, PYACL_TENSOR gamma, TMP() T epsilon,            \
               const RmsNormTiling& tiling) {                                                      \
    PYACL_REQUIRE_ADV_TYPE(RmsNorm, T);                                                            \
    pyacl::simd::rms_norm({tmp, dst, {}, {}, src, gamma, {}, float(epsilon), false, isBasicBlock}, \
                          tiling);                                                                 \
  }                                                                                                \
  template <class T, bool isReuseSource = false>                                                   \
  void LayerNormGrad(PYACL_TENSOR pdX, PYACL_TENSOR resForGamma, PYACL_TENSOR dy, PYACL_TENSOR x,  \
                     PYACL_TENSOR variance, PYACL_TENSOR mean, PYACL_TENSOR gamma,                 \
                     TMP() T epsilon, const LayerNormGradTiling& tiling,                           \
                     const LayerNormGradShapeInfo& shapeInfo = {}) {                               \
    PYACL_REQUIRE_ADV_TYPE(LayerNormGrad, T);                                                      \
    pyacl::simd::layer_norm_grad(                                                                  \
        {tmp, dy, mean, variance, x, gamma, {}, float(epsilon), isReuseSource}, pdX, resForGamma,  \
        tiling, shapeInfo.dataFormat == DataFormat::ND);                                           \
  }                                                                                                \
  template <class T, bool isReuseSource = false>                                                   \
  void LayerNormGradBeta(PYACL_TENSOR pdGamma, PYACL_TENSOR pdBeta, PYACL_TENSOR resForGamma,      \
                         PYACL_TENSOR dy, TMP() const LayerNormGradBetaTiling& tiling) {           \
    PYACL_REQUIRE_ADV_TYPE(LayerNormGradBeta, T);                                                  \
    pyacl::simd::layer_norm_grad_beta(tmp, pdGamma, pdBeta, resForGamma, dy, isReuseSource,        \
                                      tiling);                                                     \
  }
PYACL_EITHER_TMP(PYACL_NORMS, )
#undef PYACL_NORMS

// LayerNorm and Normalize on [A, R] may leave gamma and beta out, and have them in float.
#define PYACL_REQUIRE_WEIGHTS(name)                                                 \
  PYACL_REQUIRE_ADV_TYPE(name, T);                                                  \
  static_assert(std::is_same_v<U, T> || std::is_same_v<U, float>,                   \
                #name ": gamma and beta must be float, or have the source's type"); \
  static_assert(!config.isOnlyOutput, #name ": isOnlyOutput must be false")
#define PYACL_WEIGHTS                                                        \
  config.isNoGamma ? pyacl::simd::Argument() : pyacl::simd::Argument(gamma), \
      config.isNoBeta ? pyacl::simd::Argument() : pyacl::simd::Argument(beta)

#define PYACL_NORMS(TMP, tmp, ...)                                                                 \
  template <class U, class T, bool isReuseSource = false,                                          \
            const LayerNormConfig& config = LNCFG_NORM>                                            \
  void LayerNorm(PYACL_TENSOR output, PYACL_FLOATS mean, PYACL_FLOATS rstd, PYACL_TENSOR x,        \
                 const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,           \
                 TMP() const LayerNormPara& para, const LayerNormSeparateTiling& tiling) {         \
    PYACL_REQUIRE_WEIGHTS(LayerNorm);                                                              \
    static_assert(config.isOutputRstd || __NPU_ARCH__ == 3510,                                     \
                  "LayerNorm: isOutputRstd can be false only on dav-3510");                        \
    pyacl::simd::layer_norm({tmp, output, mean, rstd, x, PYACL_WEIGHTS, epsilon}, para,            \
                            config.isOutputRstd, tiling);                                          \
  }                                                                                                \
  template <class U, class T, bool isReuseSource = false,                                          \
            const NormalizeConfig& config = NLCFG_NORM>                                            \
  void Normalize(PYACL_TENSOR output, PYACL_FLOATS rstd, PYACL_FLOATS mean, PYACL_FLOATS variance, \
                 PYACL_TENSOR x, const LocalTensor<U>& gamma, const LocalTensor<U>& beta,          \
                 TMP() float epsilon, const NormalizePara& para) {                                 \
    PYACL_REQUIRE_WEIGHTS(Normalize);                                                              \
    static_assert(config.reducePattern == ReducePattern::AR,                                       \
                  "Normalize: reducePattern must be AR");                                          \
    pyacl::simd::normalize({tmp, output, mean, rstd, x, PYACL_WEIGHTS, epsilon}, variance,         \
                           {para.aLength, para.rLength, para.rLengthWithPadding}, config.aLength); \
  }                                                                                                \
  template <class T, class U, bool isReuseSource = false,                                          \
            const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>                              \
  void WelfordUpdate(const LocalTensor<U>& mean, const LocalTensor<U>& variance,                   \
                     const LocalTensor<U>& inMean, const LocalTensor<U>& inVariance,               \
                     PYACL_TENSOR x, TMP() const WelfordUpdateParam& para) {                       \
    PYACL_REQUIRE_ADV_TYPE(WelfordUpdate, T);                                                      \
    static_assert(std::is_same_v<U, float>, "WelfordUpdate: means and variances must be float");   \
    pyacl::simd::welford_update({tmp, mean, variance, inMean, inVariance, x}, para, isReuseSource, \
                                config.isInplace);                                                 \
  }
PYACL_EITHER_TMP(PYACL_NORMS, )
#undef PYACL_NORMS

#if __NPU_ARCH__ == 3510
#define PYACL_CONFIG , const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG
#define PYACL_FACTOR config.isCorrection ? para.rRecWithCorrection : para.rRec
#else
#define PYACL_CONFIG
#define PYACL_FACTOR para.rRec
#endif
#define PYACL_COUNTS_PARAMETER() const LocalTensor<int32_t>&counts,

#define PYACL_FINALIZE(TMP, tmp, COUNTS, samples)                                                 \
  template <bool isReuseSource = false PYACL_CONFIG>                                              \
  void WelfordFinalize(PYACL_FLOATS mean, PYACL_FLOATS variance, PYACL_FLOATS inMean,             \
                       PYACL_FLOATS inVariance, COUNTS() TMP() const WelfordFinalizePara& para) { \
    pyacl::simd::welford_finalize(                                                                \
        {tmp, mean, variance, inMean, inVariance, samples},                                       \
        {para.rnLength, para.abLength, para.headCount, para.headCountLength, para.tailCount,      \
         para.tailCountLength, para.abRec, para.rRec, PYACL_FACTOR});                             \
  }
PYACL_EITHER_TMP(PYACL_FINALIZE, PYACL_NO_PARAMETER, {})
PYACL_EITHER_TMP(PYACL_FINALIZE, PYACL_COUNTS_PARAMETER, counts)

#undef PYACL_FINALIZE
#undef PYACL_COUNTS_PARAMETER
#undef PYACL_FACTOR
#undef PYACL_CONFIG
#undef PYACL_WEIGHTS
#undef PYACL_REQUIRE_WEIGHTS
#undef PYACL_NORM_CALL
#undef PYACL_SIX_TENSORS
#undef PYACL_FLOATS
#undef PYACL_TENSOR

}  // namespace AscendC
