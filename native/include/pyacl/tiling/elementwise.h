// The sizes of the temporary buffers of the maths functions and activations.
#pragma once

#include "pyacl/simd/advanced/math_configs.h"
#include "pyacl/tiling/common.h"
#include "tiling/platform/platform_ascendc.h"

// clang-format off
// Each has Get...MaxMinTmpSize and Get...TmpBufferFactorSize.
#define PYACL_SIZED_BY_SHAPE(F) \
  F(Acos) F(Acosh) F(Asin) F(Asinh) F(Atan) F(Atanh) F(Axpy) F(Ceil) F(Clamp) F(Cos) F(Cosh) \
  F(Digamma) F(Erf) F(Erfc) F(Floor) F(Fmod) F(Frac) F(GeGLU) F(Hypot) F(Lgamma) F(Log) F(Log10) \
  F(Log2) F(Sign) F(Sin) F(Sinh) F(Tan) F(Tanh) F(Trunc) F(Xor)
// The same, with the platform as the first argument.
#define PYACL_SIZED_BY_PLATFORM(F) \
  F(BitwiseAnd) F(BitwiseNot) F(BitwiseOr) F(BitwiseXor) F(Fma) F(IsInf) F(IsNan) F(LogicalAnd) \
  F(LogicalAnds) F(LogicalNot) F(LogicalOr) F(LogicalOrs) F(LogicalXor) F(Rint) F(Round) \
  F(SinCos) F(Where)
// clang-format on

namespace pyacl::host {

#define PYACL_SIZES                                                                     \
  const ge::Shape &srcShape, uint32_t typeSize, bool isReuseSource, uint32_t &maxValue, \
      uint32_t &minValue
#define PYACL_FACTORS uint32_t typeSize, uint32_t &maxLiveNodeCount, uint32_t &extraBuf

#define PYACL_DECLARE_SIZES(name)             \
  void Get##name##MaxMinTmpSize(PYACL_SIZES); \
  void Get##name##TmpBufferFactorSize(PYACL_FACTORS);
PYACL_SIZED_BY_SHAPE(PYACL_DECLARE_SIZES)
#undef PYACL_DECLARE_SIZES

#define PYACL_DECLARE_SIZES(name)                                                       \
  void Get##name##MaxMinTmpSize(const platform_ascendc::PlatformAscendC&, PYACL_SIZES); \
  void Get##name##TmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, PYACL_FACTORS);
PYACL_SIZED_BY_PLATFORM(PYACL_DECLARE_SIZES)
#undef PYACL_DECLARE_SIZES

void GetCosMaxMinTmpSize(const AscendC::CosConfig& config, PYACL_SIZES);
void GetCosTmpBufferFactorSize(const AscendC::CosConfig& config, PYACL_FACTORS);
void GetSinMaxMinTmpSize(const AscendC::SinConfig& config, PYACL_SIZES);
void GetSinTmpBufferFactorSize(const AscendC::SinConfig& config, PYACL_FACTORS);

bool GetExpMaxMinTmpSize(PYACL_SIZES);
void GetExpTmpBufferFactorSize(PYACL_FACTORS);

// The shape {1} stands for a scalar.
void GetPowerMaxMinTmpSize(const ge::Shape& srcShape1, const ge::Shape& srcShape2, bool typeIsInt,
                           uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                           uint32_t& minValue);
void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt,
                                 PYACL_FACTORS);

void GetReGluMaxMinTmpSize(PYACL_SIZES);
void GetSigmoidMaxMinTmpSize(PYACL_SIZES);
void GetSiluTmpSize(PYACL_SIZES);
void GetSwishTmpSize(PYACL_SIZES);

void GetSwiGLUMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                            uint32_t& minValue, bool isReuseSource);
void GetSwiGLUTmpBufferFactorSize(PYACL_FACTORS);

void GetGeluMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                          uint32_t& minValue);
uint32_t GetGeluMaxTmpSize(const ge::Shape& srcShape, uint32_t typeSize);
uint32_t GetGeluMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize);

}  // namespace pyacl::host
