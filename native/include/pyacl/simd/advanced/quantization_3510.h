// The forms of quantisation that take a policy, which only dav-3510 has.
#pragma once

#include "pyacl/simd/advanced/quantization.h"

namespace pyacl::simd {

// An offset that the config leaves out may be anything, such as an empty tensor.
template <bool has_offset, class Offset>
Argument offset_if(const Offset& offset) {
  if constexpr (has_offset) {
    return offset;
  } else {
    return {};
  }
}

}  // namespace pyacl::simd

namespace AscendC {

#define PYACL_TYPES_OF(name)                                                        \
  enum class name##Policy : int32_t{PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP}; \
  struct name##Params {                                                             \
    uint32_t m;                                                                     \
    uint32_t n;                                                                     \
    uint32_t groupSize = 0;                                                         \
  };
PYACL_TYPES_OF(Quantize)
PYACL_TYPES_OF(AntiQuantize)
PYACL_TYPES_OF(Dequantize)
#undef PYACL_TYPES_OF

#define PYACL_TYPES_OF(name, ...)                                                             \
  enum class name##Policy : int32_t{__VA_ARGS__, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP}; \
  struct name##Param {                                                                        \
    uint32_t m;                                                                               \
    uint32_t n;                                                                               \
    uint32_t calCount;                                                                        \
    uint32_t groupSize = 0;                                                                   \
  };
PYACL_TYPES_OF(AscendQuant, PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP)
PYACL_TYPES_OF(AscendAntiQuant, PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP)
PYACL_TYPES_OF(AscendDeQuant, PER_TOKEN, PER_GROUP)
#undef PYACL_TYPES_OF

struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  pyacl::simd::RoundMode roundMode = pyacl::simd::RoundMode::CAST_RINT;
  int32_t kDim = 1;
};

struct AntiQuantizeConfig {
  AntiQuantizePolicy policy;
  bool hasOffset;
  int32_t kDim = 1;
};

struct DequantizeConfig {
  DequantizePolicy policy;
  bool hasOffset = false;
  int32_t kDim = 1;
};

struct AscendAntiQuantConfig {
  bool hasOffset;
  bool isTranspose;
  int32_t kDim = 1;
};

struct AscendDeQuantConfig {
  bool hasOffset;
  int32_t kDim = 1;
};

// After `sharing` has been declared. The trailing arguments are the last members of QuantShape.
#define PYACL_BY_POLICY(name, rule, tmp, Scale, has_offset, count, ...)                       \
  PYACL_REQUIRE_QUANT_TYPES(name, rule, DstT, SrcT, Scale, sharing);                          \
  static_assert(                                                                              \
      sharing != pyacl::simd::Sharing::kPerGroup || config.kDim == 0 || config.kDim == 1,     \
      #name ": kDim must be 0 or 1");                                                         \
  pyacl::simd::quantize_by_policy(                                                            \
      {PYACL_ADV_OP(name), tmp, dst, src, scale, pyacl::simd::offset_if<has_offset>(offset)}, \
      {sharing, params.m, params.n, count, params.groupSize, __VA_ARGS__})
#define PYACL_HAS_FP4 \
  ((pyacl::simd::type_of<DstT>() | pyacl::simd::type_of<SrcT>()) & pyacl::simd::kFloat4Pairs)

#define PYACL_NEWER(name, rule, tmp, ...)                                                        \
  constexpr auto sharing = pyacl::simd::Sharing(config.policy);                                  \
  static_assert(pyacl::simd::kIsTensor<ScaleT> == (sharing != pyacl::simd::Sharing::kPerTensor), \
                #name ": the scale must be a number for PER_TENSOR, and otherwise a tensor");    \
  static_assert(                                                                                 \
      !config.hasOffset || pyacl::simd::kIsTensor<ScaleT> || !pyacl::simd::kIsTensor<OffsetT>,   \
      #name ": the offset must be a number for PER_TENSOR");                                     \
  static_assert(!config.hasOffset || !PYACL_HAS_FP4, #name ": hasOffset must be false for fp4"); \
  PYACL_BY_POLICY(name, rule, tmp, ScaleT, config.hasOffset, params.m* params.n, __VA_ARGS__)
#define PYACL_HEAD(name) \
  template <const name##Config& config, class DstT, class SrcT, class ScaleT, class OffsetT>

#define PYACL_FORMS(TMP, tmp, ...)                                                                 \
  PYACL_HEAD(Quantize)                                                                             \
  void Quantize(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src,                        \
                TMP() const ScaleT& scale, const OffsetT& offset, const QuantizeParams& params) {  \
    PYACL_NEWER(Quantize, can_quantize, tmp, config.kDim, config.roundMode);                       \
  }                                                                                                \
  PYACL_HEAD(AntiQuantize)                                                                         \
  void AntiQuantize(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src,                    \
                    const ScaleT& scale, const OffsetT& offset,                                    \
                    TMP() const AntiQuantizeParams& params) {                                      \
    static_assert(                                                                                 \
        !config.hasOffset || pyacl::simd::kIsTensor<ScaleT> == pyacl::simd::kIsTensor<OffsetT>,    \
        "AntiQuantize: the offset must be a tensor if the scale is one");                          \
    PYACL_NEWER(AntiQuantize, can_antiquantize, tmp, config.kDim);                                 \
  }                                                                                                \
  PYACL_HEAD(Dequantize)                                                                           \
  void Dequantize(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src, const ScaleT& scale, \
                  const OffsetT& offset, TMP() const DequantizeParams& params) {                   \
    static_assert(!config.hasOffset, "Dequantize: hasOffset must be false");                       \
    PYACL_NEWER(Dequantize, can_dequantize, tmp, config.kDim);                                     \
  }
PYACL_EITHER_TMP(PYACL_FORMS, )
#undef PYACL_FORMS
#undef PYACL_HEAD
#undef PYACL_NEWER

#define PYACL_OLDER(name, Policy, rule, tmp, ...)                                               \
  static_assert(policy == Policy::PER_TOKEN || policy == Policy::PER_GROUP,                     \
                #name ": the policy must be PER_TOKEN or PER_GROUP");                           \
  constexpr auto sharing = policy == Policy::PER_TOKEN ? pyacl::simd::Sharing::kPerToken        \
                                                       : pyacl::simd::Sharing::kPerGroup;       \
  PYACL_BY_POLICY(name, rule, tmp, scaleT, config.hasOffset && !PYACL_HAS_FP4, params.calCount, \
                  __VA_ARGS__)

#define PYACL_FORMS(TMP, tmp, Offset)                                                              \
  template <class DstT, class SrcT, class scaleT, bool isReuseSource = false,                      \
            const AscendQuantConfig & config, const AscendQuantPolicy & policy>                    \
  void AscendQuant(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src,                     \
                   TMP() const LocalTensor<scaleT>& scale, const Offset& offset,                   \
                   const AscendQuantParam& params) {                                               \
    PYACL_OLDER(AscendQuant, AscendQuantPolicy, can_quantize, tmp, config.kDim, config.roundMode); \
  }
PYACL_EITHER_TMP(PYACL_FORMS, LocalTensor<scaleT>)
PYACL_EITHER_TMP(PYACL_FORMS, scaleT)
#undef PYACL_FORMS

#define PYACL_FORMS(TMP, tmp, ...)                                                          \
  template <class DstT, class SrcT, class scaleT, const AscendAntiQuantConfig& config,      \
            const AscendAntiQuantPolicy& policy>                                            \
  void AscendAntiQuant(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src,          \
                       const LocalTensor<scaleT>& scale, const LocalTensor<scaleT>& offset, \
                       TMP() const AscendAntiQuantParam& params) {                          \
    PYACL_OLDER(AscendAntiQuant, AscendAntiQuantPolicy, can_antiquantize, tmp,              \
                config.kDim ^ config.isTranspose);                                          \
  }                                                                                         \
  template <class DstT, class SrcT, class scaleT, const AscendDeQuantConfig& config,        \
            const AscendDeQuantPolicy& policy>                                              \
  void AscendDequant(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src,            \
                     const LocalTensor<scaleT>& scale, const LocalTensor<scaleT>& offset,   \
                     TMP() const AscendDeQuantParam& params) {                              \
    static_assert(!config.hasOffset, "AscendDequant: hasOffset must be false");             \
    PYACL_OLDER(AscendDequant, AscendDeQuantPolicy, can_dequantize, tmp, config.kDim);      \
  }
PYACL_EITHER_TMP(PYACL_FORMS, )
#undef PYACL_FORMS
#undef PYACL_OLDER
#undef PYACL_HAS_FP4
#undef PYACL_BY_POLICY

}  // namespace AscendC
