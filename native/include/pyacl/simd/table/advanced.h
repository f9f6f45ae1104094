// The rows of the instruction table for the high-level API. Their names start with Adv, as CANN's
// adv_api does, because the basic API has some of the same functions. The types are the source's.
#pragma once

#include "pyacl/simd/types.h"

namespace pyacl::simd {
constexpr int kQuantized = kInt8 | kHiFloat8 | kE4M3 | kE5M2 | kFloat4Pairs;
}

// clang-format off
#define PYACL_ADVANCED(ROW) \
  ROW(AdvAcos, Other, as(Acos, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvAcosh, Other, as(Acosh, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvAsin, Other, as(Asin, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvAsinh, Other, as(Asinh, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvAtan, Other, as(Atan, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvAtanh, Other, as(Atanh, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvAxpy, Other, as(Axpy, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvCeil, Other, as(Ceil, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvClampMax, Other, as(ClampMax, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvClampMin, Other, as(ClampMin, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvCos, Other, as(Cos, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvCosh, Other, as(Cosh, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvDigamma, Other, as(Digamma, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvErf, Other, as(Erf, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvErfc, Other, as(Erfc, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvExp, Other, as(Exp, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvFloor, Other, as(Floor, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvFmod, Other, as(Fmod, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvFrac, Other, as(Frac, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvLgamma, Other, as(Lgamma, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvLog, Other, as(Log, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvLog10, Other, as(Log10, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvLog2, Other, as(Log2, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvRound, Other, as(Round, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSin, Other, as(Sin, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSinh, Other, as(Sinh, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvTan, Other, as(Tan, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvTanh, Other, as(Tanh, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvTrunc, Other, as(Trunc, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvPower, Other, as(Power, kFloats | kInt32, kNumbers & ~k64Bit), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSign, Other, as(Sign, kFloats, kFloats | kInt64), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvXor, Other, as(Xor, kInt16 | kUint16, kInt16 | kUint16), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvBitwiseAnd, Other, as(BitwiseAnd, 0, kIntegers), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvBitwiseNot, Other, as(BitwiseNot, 0, kIntegers), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvBitwiseOr, Other, as(BitwiseOr, 0, kIntegers), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvBitwiseXor, Other, as(BitwiseXor, 0, kIntegers), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvLogicalAnd, Other, as(LogicalAnd, 0, kNumbers | kBool), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvLogicalAnds, Other, as(LogicalAnds, 0, kNumbers | kBool), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvLogicalNot, Other, as(LogicalNot, 0, kNumbers | kBool), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvLogicalOr, Other, as(LogicalOr, 0, kNumbers | kBool), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvLogicalOrs, Other, as(LogicalOrs, 0, kNumbers | kBool), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvLogicalXor, Other, as(LogicalXor, 0, kNumbers | kBool), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvFma, Other, as(Fma, 0, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvIsInf, Other, as(IsInf, 0, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvIsNan, Other, as(IsNan, 0, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvRint, Other, as(Rint, 0, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSinCos, Other, as(SinCos, 0, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvClamp, Other, as(Clamp, 0, kNumbers), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvHypot, Other, as(Hypot, 0, kFloats | kBFloat16), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvIsFinite, Other, as(IsFinite, 0, kFloats | kBFloat16), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvWhere, Other, as(Where, 0, kNumbers | kBool), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvFasterGelu, Other, as(FasterGelu, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvFasterGeluV2, Other, as(FasterGeluV2, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvGeGLU, Other, as(GeGLU, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvGelu, Other, as(Gelu, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSigmoid, Other, as(Sigmoid, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSilu, Other, as(Silu, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSwiGLU, Other, as(SwiGLU, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSwish, Other, as(Swish, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvReGlu, Other, as(ReGlu, kFloats | kBFloat16, kFloats | kBFloat16), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvAdjustSoftMaxRes, Other, as(AdjustSoftMaxRes, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvLogSoftMax, Other, as(LogSoftMax, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSimpleSoftMax, Other, as(SimpleSoftMax, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSoftMax, Other, as(SoftMax, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSoftmaxFlash, Other, as(SoftmaxFlash, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSoftmaxFlashV2, Other, as(SoftmaxFlashV2, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSoftmaxGrad, Other, as(SoftmaxGrad, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSoftmaxGradFront, Other, as(SoftmaxGradFront, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvSoftmaxFlashV3, Other, as(SoftmaxFlashV3, kHalf, kHalf), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvBatchNorm, Other, as(BatchNorm, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvDeepNorm, Other, as(DeepNorm, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvGroupNorm, Other, as(GroupNorm, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvLayerNormGrad, Other, as(LayerNormGrad, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvLayerNormGradBeta, Other, as(LayerNormGradBeta, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvRmsNorm, Other, as(RmsNorm, kFloats, kFloats), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvLayerNorm, Other, as(LayerNorm, kFloats, kFloats | kBFloat16), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvNormalize, Other, as(Normalize, kFloats, kFloats | kBFloat16), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvWelfordUpdate, Other, as(WelfordUpdate, kFloats, kFloats | kBFloat16), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvWelfordFinalize, Other, as(WelfordFinalize, kFloat, kFloat), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvAscendQuant, Other, as(AscendQuant, kFloats, kFloats | kBFloat16), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvQuantize, Other, as(Quantize, 0, kFloats | kBFloat16), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvAscendAntiQuant, Other, as(AscendAntiQuant, kInt8 | kInt4, kQuantized), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvAntiQuantize, Other, as(AntiQuantize, 0, kQuantized), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvAscendDequant, Other, as(AscendDequant, kInt32, kInt32 | kFloat), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvDequantize, Other, as(Dequantize, 0, kInt32 | kFloat), \
      none, none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(AdvPhiloxRandom, Other, as(PhiloxRandom, 0, kInt32 | kUint32 | kFloat), \
      none, none, none, 0, Pipe::kVector, {0, 0})
// clang-format on
