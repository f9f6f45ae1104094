// The maths functions and the random numbers that the high-level API has only on dav-3510.
#pragma once

#include "pyacl/simd/advanced/math.h"

namespace pyacl::simd {

// A tensor of T as it is, or a number as a T.
template <class T, class Value>
Argument tensor_or_scalar(const Value& value) {
  if constexpr (kIsTensor<Value>) {
    static_assert(kElementType<Value> == type_of<T>(), "the tensors must have one element type");
    return value;
  } else {
    return static_cast<T>(value);
  }
}

}  // namespace pyacl::simd

namespace AscendC {

// Most of these functions have a config with one reserved member as their first template parameter.
#define PYACL_CONFIG(name, NAME) \
  struct name##Config {          \
    bool isReuseSource;          \
  };                             \
  inline constexpr name##Config DEFAULT_##NAME##_CONFIG{false};
#define PYACL_TEMPLATE(name, NAME, ...) \
  template <const name##Config& config = DEFAULT_##NAME##_CONFIG, __VA_ARGS__>

#define PYACL_BITWISE(name, NAME)                                                              \
  PYACL_CONFIG(name, NAME)                                                                     \
  PYACL_TEMPLATE(name, NAME, class T)                                                          \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            uint32_t count) {                                                                  \
    PYACL_MATH(name, T, {}, count, dst, {src0, src1});                                         \
  }
PYACL_BITWISE(BitwiseAnd, BITWISE_AND)
PYACL_BITWISE(BitwiseOr, BITWISE_OR)
PYACL_BITWISE(BitwiseXor, BITWISE_XOR)
#undef PYACL_BITWISE

PYACL_CONFIG(BitwiseNot, BITWISE_NOT)
PYACL_TEMPLATE(BitwiseNot, BITWISE_NOT, class T)
void BitwiseNot(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  PYACL_MATH(BitwiseNot, T, {}, count, dst, {src});
}

#define PYACL_REQUIRE_BOOL(name) \
  static_assert(std::is_same_v<T, bool>, #name ": the destination must be a tensor of bool")

#define PYACL_LOGICAL(name, NAME)                                                              \
  PYACL_CONFIG(name, NAME)                                                                     \
  PYACL_TEMPLATE(name, NAME, class T, class U)                                                 \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, \
            uint32_t count) {                                                                  \
    PYACL_REQUIRE_BOOL(name);                                                                  \
    PYACL_MATH(name, U, {}, count, dst, {src0, src1});                                         \
  }
PYACL_LOGICAL(LogicalAnd, LOGICAL_AND)
PYACL_LOGICAL(LogicalOr, LOGICAL_OR)
PYACL_LOGICAL(LogicalXor, LOGICAL_XOR)
#undef PYACL_LOGICAL

PYACL_CONFIG(LogicalNot, LOGICAL_NOT)
PYACL_TEMPLATE(LogicalNot, LOGICAL_NOT, class T, class U)
void LogicalNot(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {
  PYACL_REQUIRE_BOOL(LogicalNot);
  PYACL_MATH(LogicalNot, U, {}, count, dst, {src});
}

// Of two tensors, the one at scalarTensorIndex stands for its first element.
#define PYACL_LOGICAL(name, NAME)                                                                 \
  struct name##Config {                                                                           \
    bool isReuseSource;                                                                           \
    int8_t scalarTensorIndex;                                                                     \
  };                                                                                              \
  inline constexpr name##Config DEFAULT_##NAME##_CONFIG{false, 1};                                \
  PYACL_TEMPLATE(name, NAME, class T, class U, class S)                                           \
  void name(const LocalTensor<T>& dst, const U& src0, const S& src1, uint32_t count) {            \
    namespace simd = pyacl::simd;                                                                 \
    PYACL_REQUIRE_BOOL(name);                                                                     \
    static_assert(simd::kIsTensor<U> || simd::kIsTensor<S>, #name ": a source must be a tensor"); \
    static_assert(config.scalarTensorIndex == 0 || config.scalarTensorIndex == 1,                 \
                  #name ": scalarTensorIndex must be 0 or 1");                                    \
    using Element = typename std::conditional_t<simd::kIsTensor<U>, U, S>::PrimType;              \
    simd::Argument sources[] = {simd::tensor_or_scalar<Element>(src0),                            \
                                simd::tensor_or_scalar<Element>(src1)};                           \
    if (simd::kIsTensor<U> && simd::kIsTensor<S>) {                                               \
      simd::Argument& scalar = sources[config.scalarTensorIndex];                                 \
      scalar = simd::first_element(PYACL_ADV_OP(name), scalar);                                   \
    }                                                                                             \
    PYACL_MATH(name, Element, {}, count, dst, {sources[0], sources[1]});                          \
  }
PYACL_LOGICAL(LogicalAnds, LOGICAL_ANDS)
PYACL_LOGICAL(LogicalOrs, LOGICAL_ORS)
#undef PYACL_LOGICAL
#undef PYACL_REQUIRE_BOOL

#define PYACL_CLASSIFY(name, Dst, Src, tmp, count)                                  \
  static_assert(std::is_same_v<Dst, bool> || std::is_same_v<Dst, Src>,              \
                #name ": the destination must be bool, or have the source's type"); \
  PYACL_MATH(name, Src, tmp, count, dst, {src})

template <class T, class U>
void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, uint32_t calCount) {
  PYACL_CLASSIFY(IsFinite, U, T, {}, calCount);
}

PYACL_CONFIG(Fma, FMA)
PYACL_CONFIG(IsInf, IS_INF)
PYACL_CONFIG(IsNan, IS_NAN)
PYACL_CONFIG(Rint, RINT)
PYACL_CONFIG(SinCos, SINCOS)
#define PYACL_OTHERS(TMP, tmp, ...)                                                              \
  PYACL_TEMPLATE(Fma, FMA, class T)                                                              \
  void Fma(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,    \
           const LocalTensor<T>& src2, TMP() uint32_t count) {                                   \
    PYACL_MATH(Fma, T, tmp, count, dst, {src0, src1, src2});                                     \
  }                                                                                              \
  PYACL_TEMPLATE(IsInf, IS_INF, class T, class U)                                                \
  void IsInf(const LocalTensor<T>& dst, const LocalTensor<U>& src, TMP() uint32_t count) {       \
    PYACL_CLASSIFY(IsInf, T, U, tmp, count);                                                     \
  }                                                                                              \
  PYACL_TEMPLATE(IsNan, IS_NAN, class T, class U)                                                \
  void IsNan(const LocalTensor<T>& dst, const LocalTensor<U>& src, TMP() uint32_t count) {       \
    PYACL_CLASSIFY(IsNan, T, U, tmp, count);                                                     \
  }                                                                                              \
  PYACL_TEMPLATE(Rint, RINT, class T)                                                            \
  void Rint(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() uint32_t count) {        \
    PYACL_MATH(Rint, T, tmp, count, dst, {src});                                                 \
  }                                                                                              \
  PYACL_TEMPLATE(SinCos, SINCOS, class T)                                                        \
  void SinCos(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src, \
              TMP() uint32_t count) {                                                            \
    PYACL_MATH(SinCos, T, tmp, count, dst0, {src}, false, 0, dst1);                              \
  }
PYACL_EITHER_TMP(PYACL_OTHERS, )
#undef PYACL_OTHERS
#undef PYACL_CLASSIFY

PYACL_CONFIG(Clamp, CLAMP)
PYACL_TEMPLATE(Clamp, CLAMP, class T, class U, class S)
void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& min, const S& max,
           uint32_t count) {
  using pyacl::simd::tensor_or_scalar;
  PYACL_MATH(Clamp, T, {}, count, dst, {src, tensor_or_scalar<T>(min), tensor_or_scalar<T>(max)});
}
#undef PYACL_TEMPLATE
#undef PYACL_CONFIG

template <class T, class U, class S, class V>
void Where(const LocalTensor<T>& dst, const U& src0, const S& src1, const LocalTensor<V>& condition,
           uint32_t count) {
  using pyacl::simd::tensor_or_scalar;
  static_assert(std::is_same_v<V, bool>, "Where: the condition must be a tensor of bool");
  PYACL_MATH(Where, T, {}, count, dst,
             {tensor_or_scalar<T>(src0), tensor_or_scalar<T>(src1), condition});
}

constexpr uint16_t PHILOX_KEY_SIZE = 2;
constexpr uint16_t PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];

struct PhiloxRandomParams {
  uint32_t stride;
  uint32_t row;
  uint32_t column;
};

#define PYACL_PHILOX(parameter, ...)                                                    \
  template <uint16_t Rounds = 7, class T>                                               \
  void PhiloxRandom(const LocalTensor<T>& dstLocal, const PhiloxKey& philoxKey,         \
                    const PhiloxCounter& philoxCounter, parameter) {                    \
    static_assert(Rounds == 7 || Rounds == 10, "PhiloxRandom: Rounds must be 7 or 10"); \
    PYACL_REQUIRE_ADV_TYPE(PhiloxRandom, T);                                            \
    pyacl::simd::philox(dstLocal, Rounds, philoxKey, philoxCounter, __VA_ARGS__);       \
  }
PYACL_PHILOX(uint16_t count, 1, count, count, false)
PYACL_PHILOX(const PhiloxRandomParams& params, params.row, params.column, params.stride, true)
#undef PYACL_PHILOX

}  // namespace AscendC
