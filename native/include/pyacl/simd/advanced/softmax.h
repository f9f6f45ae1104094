// SoftMax, its gradients, and its forms for flash attention.
#pragma once

#include "pyacl/simd/advanced/common.h"
#include "pyacl/simd/runtime/softmax.h"
#include "pyacl/tiling/softmax_split.h"

namespace pyacl::simd {

// A shape of zeros stands for the source's own ShapeInfo.
template <class T>
AscendC::SoftMaxShapeInfo softmax_shape(Op op, const AscendC::SoftMaxShapeInfo& shape,
                                        const AscendC::LocalTensor<T>& src) {
  if (shape.srcM && shape.srcK) return shape;
  const auto own = src.GetShapeInfo();
  return rows_and_columns(op, own.shapeDim, own.shape, own.originalShapeDim, own.originalShape);
}

}  // namespace pyacl::simd

namespace AscendC {

// The trailing arguments are the members of SoftmaxMatrix from `is_nz` on.
#define PYACL_MATRIX(name, tmp, ...)                                                              \
  {PYACL_ADV_OP(name), tmp, dst, src, pyacl::simd::softmax_shape(PYACL_ADV_OP(name), shape, src), \
   __VA_ARGS__}
#define PYACL_CONFIG const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG
#define PYACL_SHAPE const SoftMaxShapeInfo& shape = {}

// The statistics are of type S, and the other tensors of type D.
#define PYACL_SOFTMAX(TMP, tmp, D, S)                                                              \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false,                        \
            bool isDataFormatNZ = false, PYACL_CONFIG>                                             \
  void SoftMax(const LocalTensor<D>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,    \
               const LocalTensor<D>& src, TMP() const SoftMaxTiling& tiling, PYACL_SHAPE) {        \
    PYACL_REQUIRE_ADV_TYPE(SoftMax, T);                                                            \
    pyacl::simd::softmax(                                                                          \
        PYACL_MATRIX(SoftMax, tmp, isDataFormatNZ, isBasicBlock, &tiling, config), {sum, max});    \
  }                                                                                                \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false,                        \
            bool isDataFormatNZ = false, PYACL_CONFIG>                                             \
  void SimpleSoftMax(const LocalTensor<D>& dst, const LocalTensor<S>& inSum,                       \
                     const LocalTensor<S>& inMax, const LocalTensor<D>& src,                       \
                     TMP() const SoftMaxTiling& tiling, PYACL_SHAPE) {                             \
    PYACL_REQUIRE_ADV_TYPE(SimpleSoftMax, T);                                                      \
    pyacl::simd::softmax(                                                                          \
        PYACL_MATRIX(SimpleSoftMax, tmp, isDataFormatNZ, isBasicBlock, &tiling, config),           \
        {{}, {}, inSum, inMax});                                                                   \
  }                                                                                                \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false>                        \
  void SoftmaxFlash(const LocalTensor<D>& dst, const LocalTensor<S>& sum,                          \
                    const LocalTensor<S>& max, const LocalTensor<D>& src,                          \
                    const LocalTensor<D>& expMax, const LocalTensor<S>& inSum,                     \
                    const LocalTensor<S>& inMax, TMP() const SoftMaxTiling& tiling,                \
                    bool isUpdate = false, PYACL_SHAPE) {                                          \
    PYACL_REQUIRE_ADV_TYPE(SoftmaxFlash, T);                                                       \
    pyacl::simd::softmax(PYACL_MATRIX(SoftmaxFlash, tmp, false, isBasicBlock, &tiling),            \
                         {sum, max, inSum, inMax, isUpdate, expMax});                              \
  }                                                                                                \
  template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false, \
            bool isDataFormatNZ = false, PYACL_CONFIG>                                             \
  void SoftmaxFlashV2(                                                                             \
      const LocalTensor<D>& dst, const LocalTensor<S>& expSum, const LocalTensor<S>& max,          \
      const LocalTensor<D>& src, const LocalTensor<D>& expMax, const LocalTensor<S>& inExpSum,     \
      const LocalTensor<S>& inMax, TMP() const SoftMaxTiling& tiling, PYACL_SHAPE) {               \
    PYACL_REQUIRE_ADV_TYPE(SoftmaxFlashV2, T);                                                     \
    static_assert(!isDataFormatNZ || config.mode == SoftmaxMode::SOFTMAX_NORMAL,                   \
                  "SoftmaxFlashV2 takes the NZ format only with SOFTMAX_NORMAL");                  \
    pyacl::simd::softmax(                                                                          \
        PYACL_MATRIX(SoftmaxFlashV2, tmp, isDataFormatNZ, isBasicBlock, &tiling, config),          \
        {expSum, max, inExpSum, inMax, isUpdate, expMax});                                         \
  }
PYACL_EITHER_TMP(PYACL_SOFTMAX, T, T)
PYACL_EITHER_TMP(PYACL_SOFTMAX, half, float)
#undef PYACL_SOFTMAX

#define PYACL_SOFTMAX(TMP, tmp, ...)                                                               \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false, PYACL_CONFIG>          \
  void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src,                               \
               TMP() const SoftMaxTiling& tiling, PYACL_SHAPE) {                                   \
    PYACL_REQUIRE_ADV_TYPE(SoftMax, T);                                                            \
    pyacl::simd::softmax(PYACL_MATRIX(SoftMax, tmp, false, isBasicBlock, &tiling, config), {});    \
  }                                                                                                \
  template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false, \
            bool isDataFormatNZ = false, PYACL_CONFIG>                                             \
  void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<T>& outReduceMax,               \
                      const LocalTensor<T>& expSum, const LocalTensor<T>& max,                     \
                      const LocalTensor<T>& src, const LocalTensor<T>& expMax,                     \
                      const LocalTensor<T>& inExpSum, const LocalTensor<T>& inMax,                 \
                      TMP() const SoftMaxTiling& tiling, PYACL_SHAPE) {                            \
    PYACL_REQUIRE_ADV_TYPE(SoftmaxFlashV2, T);                                                     \
    static_assert(!isDataFormatNZ && config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC,       \
                  "SoftmaxFlashV2 gives outReduceMax only for ND and SOFTMAX_OUTPUT_WITHOUT_BRC"); \
    pyacl::simd::softmax(PYACL_MATRIX(SoftmaxFlashV2, tmp, false, isBasicBlock, &tiling,           \
                                      {true, config.oriSrcM, config.oriSrcK, config.mode}),        \
                         {expSum, max, inExpSum, inMax, isUpdate, expMax, outReduceMax});          \
  }                                                                                                \
  template <class T, class U, bool isUpdate = false, bool isReuseSource = false,                   \
            bool isBasicBlock = false, bool isDataFormatNZ = false, PYACL_CONFIG>                  \
  void SoftmaxFlashV3(                                                                             \
      const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& expSum,         \
      const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,          \
      const LocalTensor<U>& inMean, const LocalTensor<U>& inExpSum, const LocalTensor<U>& inMax,   \
      TMP() const SoftMaxTiling&, const SoftMaxParams& params) {                                   \
    PYACL_REQUIRE_ADV_TYPE(SoftmaxFlashV3, T);                                                     \
    static_assert(std::is_same_v<U, float> && !isDataFormatNZ,                                     \
                  "SoftmaxFlashV3 takes only the ND format, and statistics in float");             \
    const SoftMaxShapeInfo shape{params.srcM, params.srcK, params.oriSrcM, params.oriSrcK};        \
    pyacl::simd::softmax(                                                                          \
        PYACL_MATRIX(SoftmaxFlashV3, tmp, false),                                                  \
        {expSum, max, inExpSum, inMax, isUpdate, expMax, {}, mean, inMean, &params});              \
  }                                                                                                \
  template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>                      \
  void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad,                          \
                   const LocalTensor<T>& src, TMP() const SoftMaxTiling&, bool isFront = false,    \
                   PYACL_SHAPE) {                                                                  \
    PYACL_REQUIRE_ADV_TYPE(SoftmaxGrad, T);                                                        \
    pyacl::simd::softmax_grad(PYACL_MATRIX(SoftmaxGrad, tmp, isDataFormatNZ), grad, isFront);      \
  }                                                                                                \
  template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>                       \
  void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad,                     \
                        const LocalTensor<T>& src, TMP() const SoftMaxTiling& tiling,              \
                        PYACL_SHAPE) {                                                             \
    PYACL_REQUIRE_ADV_TYPE(SoftmaxGradFront, T);                                                   \
    pyacl::simd::softmax_grad(                                                                     \
        PYACL_MATRIX(SoftmaxGradFront, tmp, isDataFormatNZ, isBasicBlock, &tiling), grad, true);   \
  }
PYACL_EITHER_TMP(PYACL_SOFTMAX, )
#undef PYACL_SOFTMAX

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
                const LogSoftMaxTiling&, PYACL_SHAPE) {
  PYACL_REQUIRE_ADV_TYPE(LogSoftMax, T);
  pyacl::simd::softmax(
      PYACL_MATRIX(LogSoftMax, pyacl::simd::tmp_of(sharedTmpBuffer), isDataFormatNZ), {sum, max});
}

#undef PYACL_SHAPE
#undef PYACL_CONFIG
#undef PYACL_MATRIX

template <class T1, class T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T1>& softMaxRes, const LocalTensor<T2>& maxTensor,
                      uint32_t from, T1 to, const SoftMaxShapeInfo& shape) {
  PYACL_REQUIRE_ADV_TYPE(AdjustSoftMaxRes, T1);
  PYACL_REQUIRE_ADV_TYPE(AdjustSoftMaxRes, T2);
  static_assert(!isDataFormatNZ || stepSizeMode == 0,
                "AdjustSoftMaxRes takes the NZ format only with a stepSizeMode of 0");
  return pyacl::simd::adjust_softmax(
      {PYACL_ADV_OP(AdjustSoftMaxRes), {}, softMaxRes, {}, shape, isDataFormatNZ}, maxTensor,
      stepSizeMode != 0, from, to);
}

// The kernel's own form. Unlike the host's, it counts localWorkSpaceSize in floats.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(
    const SoftMaxShapeInfo& shapeInfo, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
    uint32_t localWorkSpaceSize, bool /*isUpdate*/ = false, bool isBasicBlock = false,
    bool isDataFormatNZ = false, bool isFlashOutputBrc = false) {
  namespace simd = pyacl::simd;
  const uint32_t m = shapeInfo.srcM, k = shapeInfo.srcK, block = 32 / dataTypeSize2;
  const bool is_half = dataTypeSize1 == 2;
  const bool is_basic = isBasicBlock && !isDataFormatNZ && k % 64 == 0 && m % 8 == 0;
  const uint32_t per_row =
      isDataFormatNZ ? 48 + k : block + 64 + (is_half ? k + (is_basic ? 0 : block) : 0);
  uint32_t rows = localWorkSpaceSize / per_row;
  if (is_basic) rows = simd::basic_block_rows(rows < m ? rows : m, m, k);
  rows = simd::whole_rows(rows, m, isFlashOutputBrc && is_half ? 16 : 8);
  return simd::softmax_tiling<SoftMaxTiling>(m, k, block, rows);
}

}  // namespace AscendC
