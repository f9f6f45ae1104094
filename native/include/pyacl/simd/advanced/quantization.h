// AscendQuant, AscendAntiQuant and AscendDequant with scales for the tensor or for each channel.
#pragma once

#include "pyacl/simd/advanced/common.h"
#include "pyacl/simd/runtime/quantization.h"

// `rule` is one of the can_... functions.
#define PYACL_REQUIRE_QUANT_TYPES(name, rule, Dst, Src, Scale, sharing)                     \
  PYACL_REQUIRE_ADV_TYPE(name, Src);                                                        \
  static_assert(pyacl::simd::rule(pyacl::simd::type_of<Dst>(), pyacl::simd::type_of<Src>(), \
                                  pyacl::simd::kElementType<Scale>, sharing),               \
                #name " does not take these types of destination, source and scale together")

namespace AscendC {

struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t tmp_bytes)
      : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(tmp_bytes) {}

  // Where these are not 0, they take the place of the arguments.
  uint32_t calcCount = 0;
  uint32_t offsetCount = 0;
  uint32_t scaleCount = 0;
  uint32_t workLocalSize = 0;

#if __NPU_ARCH__ == 3510
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t tmp_bytes,
                              bool has_offset, int32_t k_dim, pyacl::simd::RoundMode mode)
      : calcCount(count),
        offsetCount(offsets),
        scaleCount(scales),
        workLocalSize(tmp_bytes),
        hasOffset(has_offset),
        kDim(k_dim),
        roundMode(mode) {}
  constexpr AscendQuantConfig(bool has_offset, int32_t k_dim = 1,
                              pyacl::simd::RoundMode mode = pyacl::simd::RoundMode::CAST_RINT)
      : hasOffset(has_offset), kDim(k_dim), roundMode(mode) {}

  bool hasOffset = false;
  int32_t kDim = 1;
  pyacl::simd::RoundMode roundMode = pyacl::simd::RoundMode::CAST_RINT;
#endif
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG{0, 0, 0, 0};

// HEAD() gives the template parameters, D the destination's type, and `config` the constants.
#define PYACL_QUANT(TMP, tmp, HEAD, D, config)                                              \
  HEAD()                                                                                    \
  void AscendQuant(const LocalTensor<D>& dst, const LocalTensor<T>& src, TMP() float scale, \
                   float offset, int64_t calCount = pyacl::simd::kWholeTensor) {            \
    PYACL_QUANT_CALL(tmp, D, config, 0, 0, pyacl::simd::count_or_size(calCount, src));      \
  }                                                                                         \
  HEAD()                                                                                    \
  void AscendQuant(const LocalTensor<D>& dst, const LocalTensor<T>& src,                    \
                   TMP() const LocalTensor<T>& scale, T offset, uint32_t scaleCount,        \
                   uint32_t calCount) {                                                     \
    PYACL_QUANT_CALL(tmp, D, config, scaleCount, 0, calCount);                              \
  }                                                                                         \
  HEAD()                                                                                    \
  void AscendQuant(const LocalTensor<D>& dst, const LocalTensor<T>& src,                    \
                   TMP() const LocalTensor<T>& scale, T offset) {                           \
    PYACL_QUANT_CALL(tmp, D, config, scale.GetSize(), 0, src.GetSize());                    \
  }                                                                                         \
  HEAD()                                                                                    \
  void AscendQuant(const LocalTensor<D>& dst, const LocalTensor<T>& src,                    \
                   TMP() const LocalTensor<T>& scale, const LocalTensor<T>& offset,         \
                   uint32_t scaleCount, uint32_t offsetCount, uint32_t calCount) {          \
    PYACL_QUANT_CALL(tmp, D, config, scaleCount, offsetCount, calCount);                    \
  }                                                                                         \
  HEAD()                                                                                    \
  void AscendQuant(const LocalTensor<D>& dst, const LocalTensor<T>& src,                    \
                   TMP() const LocalTensor<T>& scale, const LocalTensor<T>& offset) {       \
    PYACL_QUANT_CALL(tmp, D, config, scale.GetSize(), offset.GetSize(), src.GetSize());     \
  }
#define PYACL_QUANT_CALL(tmp, D, config, scales, offsets, count)                       \
  PYACL_REQUIRE_QUANT_TYPES(AscendQuant, can_quantize, D, T, T,                        \
                            pyacl::simd::Sharing::kPerChannel);                        \
  pyacl::simd::ascend_quant({PYACL_ADV_OP(AscendQuant), tmp, dst, src, scale, offset}, \
                            config.scaleCount ? config.scaleCount : scales,            \
                            config.offsetCount ? config.offsetCount : offsets,         \
                            config.calcCount ? config.calcCount : count)

#define PYACL_HEAD()                             \
  template <class T, bool isReuseSource = false, \
            const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
PYACL_EITHER_TMP(PYACL_QUANT, PYACL_HEAD, int8_t, config)
#undef PYACL_HEAD
#if __NPU_ARCH__ == 3510
#define PYACL_HEAD() template <class dstT, class T, bool isReuseSource = false>
PYACL_EITHER_TMP(PYACL_QUANT, PYACL_HEAD, dstT, ASCEND_QUANT_DEFAULT_CFG)
#undef PYACL_HEAD
#endif
#undef PYACL_QUANT_CALL
#undef PYACL_QUANT

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

// The trailing arguments declare `scale`, and `offset` if there is one.
#define PYACL_ANTIQUANT(TMP, tmp, offset, sized, height, width, ...)                          \
  template <class In, class Out, bool isTranspose>                                            \
  void AscendAntiQuant(const LocalTensor<Out>& dst, const LocalTensor<In>& src, __VA_ARGS__,  \
                       TMP() uint32_t k,                                                      \
                       [[maybe_unused]] const AntiQuantShapeInfo& shapeInfo = {}) {           \
    namespace simd = pyacl::simd;                                                             \
    PYACL_REQUIRE_ADV_TYPE(AscendAntiQuant, In);                                              \
    static_assert((simd::type_of<Out>() & simd::kHalves) &&                                   \
                      !(simd::type_of<In>() & simd::kFloat4Pairs) ==                          \
                          (simd::kElementType<std::decay_t<decltype(scale)>> != simd::kE8M0), \
                  "AscendAntiQuant gives half or bfloat16_t, and scales fp4 by fp8_e8m0_t");  \
    simd::ascend_antiquant({PYACL_ADV_OP(AscendAntiQuant), tmp, dst, src, scale, offset},     \
                           src.GetSize(), k, isTranspose, sized(height, 0), sized(width, 1)); \
  }
// A size of 0 in AntiQuantShapeInfo stands for that in the tensor's own ShapeInfo.
#define PYACL_SIZE(given, tensor, axis)                                       \
  shapeInfo.given                         ? shapeInfo.given                   \
  : tensor.GetShapeInfo().shapeDim > axis ? tensor.GetShapeInfo().shape[axis] \
                                          : 0
#define PYACL_OF_OFFSET(given, axis) PYACL_SIZE(given, offset, axis)
#define PYACL_OF_SCALE(given, axis) PYACL_SIZE(given, scale, axis)
#define PYACL_OF_NEITHER(given, axis) 0
PYACL_EITHER_TMP(PYACL_ANTIQUANT, offset, PYACL_OF_OFFSET, offsetHeight, offsetWidth,
                 const LocalTensor<Out>& offset, const LocalTensor<Out>& scale)
PYACL_EITHER_TMP(PYACL_ANTIQUANT, offset, PYACL_OF_NEITHER, , , Out offset, Out scale)
PYACL_ANTIQUANT(PYACL_TMP_PARAMETER, pyacl::simd::tmp_of(sharedTmpBuffer), {}, PYACL_OF_SCALE,
                scaleHeight, scaleWidth, const LocalTensor<Out>& scale)
PYACL_ANTIQUANT(PYACL_TMP_PARAMETER, pyacl::simd::tmp_of(sharedTmpBuffer), {}, PYACL_OF_NEITHER, , ,
                Out scale)
#if __NPU_ARCH__ == 3510
PYACL_EITHER_TMP(PYACL_ANTIQUANT, {}, PYACL_OF_NEITHER, , , const LocalTensor<fp8_e8m0_t>& scale)
#endif
#undef PYACL_OF_NEITHER
#undef PYACL_OF_SCALE
#undef PYACL_OF_OFFSET
#undef PYACL_SIZE
#undef PYACL_ANTIQUANT

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
};

// The trailing arguments are those of ascend_dequant.
#define PYACL_DEQUANT(TMP, tmp, Scale, sharing, parameter, ...)                                \
  template <class dstT, class scaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW> \
  void AscendDequant(const LocalTensor<dstT>& dst, const LocalTensor<int32_t>& src,            \
                     const Scale& scale, TMP() parameter) {                                    \
    PYACL_REQUIRE_QUANT_TYPES(AscendDequant, can_dequantize, dstT, int32_t, scaleT,            \
                              pyacl::simd::Sharing::sharing);                                  \
    pyacl::simd::ascend_dequant({PYACL_ADV_OP(AscendDequant), tmp, dst, src, scale, {}},       \
                                __VA_ARGS__);                                                  \
  }
PYACL_EITHER_TMP(PYACL_DEQUANT, LocalTensor<scaleT>, kPerChannel, DequantParams params, params.m,
                 params.n, params.calCount, mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW)
PYACL_EITHER_TMP(PYACL_DEQUANT, scaleT, kPerTensor, DequantParams params, params.m, params.n,
                 params.calCount, mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW)
PYACL_EITHER_TMP(PYACL_DEQUANT, LocalTensor<scaleT>, kPerChannel,
                 int64_t calCount = pyacl::simd::kWholeTensor, src.GetSize(), scale.GetSize(),
                 pyacl::simd::count_or_size(calCount, src))
#undef PYACL_DEQUANT

}  // namespace AscendC
