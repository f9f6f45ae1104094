// The maths functions and activations that the high-level API has on every chip.
#pragma once

#include "pyacl/simd/advanced/common.h"
#include "pyacl/simd/advanced/math_configs.h"
#include "pyacl/simd/runtime/advanced_math.h"

namespace AscendC {

// The trailing arguments are the members of MathCall from `dst` on.
#define PYACL_MATH(name, T, tmp, count, ...) \
  PYACL_REQUIRE_ADV_TYPE(name, T);           \
  pyacl::simd::compute(pyacl::simd::MathCall{PYACL_ADV_OP(name), tmp, count, __VA_ARGS__})

// Most functions let one leave the count out.
#define PYACL_OPTIONAL int64_t calCount = pyacl::simd::kWholeTensor
#define PYACL_REQUIRED uint32_t calCount
#define PYACL_COUNT(tensor) pyacl::simd::count_or_size(calCount, tensor)

#if __NPU_ARCH__ == 3510
#define PYACL_CONFIG(name, default_value) , const name##Config& config = default_value
#define PYACL_ALGORITHM int(config.algo)
#else
#define PYACL_CONFIG(name, default_value)
#define PYACL_ALGORITHM 0
#endif

#define PYACL_UNARY(TMP, tmp, name, COUNT)                                       \
  template <class T, bool isReuseSource = false>                                 \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() COUNT) { \
    PYACL_MATH(name, T, tmp, PYACL_COUNT(src), dst, {src}, isReuseSource);       \
  }
PYACL_EITHER_TMP(PYACL_UNARY, Acos, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_UNARY, Acosh, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_UNARY, Asin, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_UNARY, Asinh, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_UNARY, Atanh, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_UNARY, Ceil, PYACL_REQUIRED)
PYACL_EITHER_TMP(PYACL_UNARY, Cosh, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_UNARY, Digamma, PYACL_REQUIRED)
PYACL_EITHER_TMP(PYACL_UNARY, Erfc, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_UNARY, Floor, PYACL_REQUIRED)
PYACL_EITHER_TMP(PYACL_UNARY, Frac, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_UNARY, Lgamma, PYACL_REQUIRED)
PYACL_EITHER_TMP(PYACL_UNARY, Log2, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_UNARY, Round, PYACL_REQUIRED)
PYACL_EITHER_TMP(PYACL_UNARY, Sigmoid, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_UNARY, Sign, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_UNARY, Sinh, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_UNARY, Tan, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_UNARY, Trunc, PYACL_OPTIONAL)
PYACL_UNARY(PYACL_NO_PARAMETER, {}, Log, PYACL_OPTIONAL)
PYACL_UNARY(PYACL_NO_PARAMETER, {}, Log10, PYACL_OPTIONAL)
PYACL_UNARY(PYACL_NO_PARAMETER, {}, Silu, PYACL_REQUIRED)
#undef PYACL_UNARY

// `float_only` is the number of an algorithm that does not take half, or -1.
#define PYACL_UNARY(TMP, tmp, name, default_config, float_only)                             \
  template <class T, bool isReuseSource = false PYACL_CONFIG(name, default_config)>         \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() PYACL_OPTIONAL) {   \
    static_assert(PYACL_ALGORITHM != float_only || sizeof(T) == 4,                          \
                  #name " takes only float with this algorithm");                           \
    PYACL_MATH(name, T, tmp, PYACL_COUNT(src), dst, {src}, isReuseSource, PYACL_ALGORITHM); \
  }
PYACL_EITHER_TMP(PYACL_UNARY, Atan, defaultAtanConfig, 1)
PYACL_EITHER_TMP(PYACL_UNARY, Cos, defaultCosConfig, -1)
PYACL_EITHER_TMP(PYACL_UNARY, Erf, defaultErfConfig, -1)
PYACL_EITHER_TMP(PYACL_UNARY, Sin, defaultSinConfig, -1)
PYACL_EITHER_TMP(PYACL_UNARY, Tanh, DEFAULT_TANH_CONFIG, -1)
#undef PYACL_UNARY

#define PYACL_GELU(TMP, tmp, name)                                                           \
  template <class T, bool highPrecision = false, bool highPerformance = false>               \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() uint32_t dataSize) { \
    PYACL_MATH(name, T, tmp, dataSize, dst, {src});                                          \
  }
PYACL_EITHER_TMP(PYACL_GELU, Gelu)
PYACL_EITHER_TMP(PYACL_GELU, FasterGelu)
PYACL_EITHER_TMP(PYACL_GELU, FasterGeluV2)
#undef PYACL_GELU

#define PYACL_BINARY(TMP, tmp, name, COUNT)                                                    \
  template <class T, bool isReuseSource = false>                                               \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            TMP() COUNT) {                                                                     \
    PYACL_MATH(name, T, tmp, PYACL_COUNT(src0), dst, {src0, src1});                            \
  }
PYACL_EITHER_TMP(PYACL_BINARY, GeGLU, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_BINARY, Hypot, PYACL_OPTIONAL)
PYACL_EITHER_TMP(PYACL_BINARY, ReGlu, PYACL_REQUIRED)
PYACL_EITHER_TMP(PYACL_BINARY, Xor, PYACL_OPTIONAL)
#undef PYACL_BINARY

#define PYACL_CLAMP(TMP, tmp, name)                                               \
  template <class T, bool isReuseSource = false>                                  \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() T scalar, \
            uint32_t calCount) {                                                  \
    PYACL_MATH(name, T, tmp, calCount, dst, {src, scalar});                       \
  }
PYACL_EITHER_TMP(PYACL_CLAMP, ClampMax)
PYACL_EITHER_TMP(PYACL_CLAMP, ClampMin)
#undef PYACL_CLAMP

#define PYACL_POWER(TMP, tmp, Base, Exponent, sized)                                          \
  template <class T, bool isReuseSource = false PYACL_CONFIG(Power, defaultPowerConfig)>      \
  void Power(const LocalTensor<T>& dst, const Base& src0, const Exponent& src1,               \
             TMP() PYACL_OPTIONAL) {                                                          \
    static_assert(!(pyacl::simd::type_of<T>() &                                               \
                    (PYACL_ALGORITHM ? pyacl::simd::kIntegers : pyacl::simd::kBFloat16)),     \
                  "Power takes integers only with PowerAlgo::INTRINSIC, and bfloat16_t only " \
                  "with PowerAlgo::DOUBLE_FLOAT_TECH");                                       \
    PYACL_MATH(Power, T, tmp, PYACL_COUNT(sized), dst, {src0, src1});                         \
  }
PYACL_EITHER_TMP(PYACL_POWER, LocalTensor<T>, LocalTensor<T>, src0)
PYACL_EITHER_TMP(PYACL_POWER, LocalTensor<T>, T, src0)
PYACL_EITHER_TMP(PYACL_POWER, T, LocalTensor<T>, src1)
#undef PYACL_POWER

#if __NPU_ARCH__ == 3510
#define PYACL_FMOD_IS_VALID          \
  config.algo == FmodAlgo::NORMAL || \
      (sizeof(T) == 4 && config.iterationNum - 1 < FMOD_ITERATION_NUM_MAX)
#else
#define PYACL_FMOD_IS_VALID true
#endif

#define PYACL_OTHERS(TMP, tmp, ...)                                                              \
  template <class T, bool isReuseSource = false PYACL_CONFIG(Fmod, DEFAULT_FMOD_CONFIG)>         \
  void Fmod(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,   \
            TMP() PYACL_OPTIONAL) {                                                              \
    static_assert(PYACL_FMOD_IS_VALID,                                                           \
                  "Fmod: ITERATION_COMPENSATION takes float, and an iterationNum from 1 to 11"); \
    PYACL_MATH(Fmod, T, tmp, PYACL_COUNT(src0), dst, {src0, src1});                              \
  }                                                                                              \
  template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>                      \
  void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() uint32_t calCount) {      \
    PYACL_MATH(Exp, T, tmp, calCount, dst, {src}, isReuseSource, taylorExpandLevel);             \
  }                                                                                              \
  template <class T, bool isReuseSource = false>                                                 \
  void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
              const float& scalarValue, TMP() PYACL_OPTIONAL) {                                  \
    PYACL_MATH(SwiGLU, T, tmp, PYACL_COUNT(src0), dst, {src0, src1, scalarValue});               \
  }
PYACL_EITHER_TMP(PYACL_OTHERS, )
#undef PYACL_OTHERS
#undef PYACL_FMOD_IS_VALID

template <class T, class U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, U scalarValue,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {
  static_assert(std::is_same_v<T, U> || std::is_same_v<T, float>,
                "Axpy: the destination must be float, or have the source's type");
  PYACL_MATH(Axpy, U, pyacl::simd::tmp_of(sharedTmpBuffer), calCount, dst, {src, scalarValue, dst});
}

template <class T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t dataSize, T scalarValue) {
  PYACL_MATH(Swish, T, {}, dataSize, dst, {src, scalarValue});
}

#undef PYACL_ALGORITHM
#undef PYACL_CONFIG
#undef PYACL_COUNT
#undef PYACL_REQUIRED
#undef PYACL_OPTIONAL

}  // namespace AscendC
