// The algorithms that dav-3510 offers for division, roots, exponentials and logarithms.
#pragma once

#include "pyacl/simd/runtime/elementwise.h"

namespace AscendC {

#define PYACL_CONFIG(name, constant, ...)                                  \
  enum class name##Algo{INTRINSIC, __VA_ARGS__, PRECISION_1ULP_FTZ_FALSE}; \
  struct name##Config {                                                    \
    name##Algo algo = name##Algo::INTRINSIC;                               \
  };                                                                       \
  inline constexpr name##Config constant{};
PYACL_CONFIG(Exp, DEFAULT_EXP_CONFIG, PRECISION_1ULP_FTZ_TRUE)
PYACL_CONFIG(Ln, DEFAULT_LN_CONFIG, PRECISION_1ULP_FTZ_TRUE)
PYACL_CONFIG(Log, DEFAULT_Log_CONFIG, PRECISION_1ULP_FTZ_TRUE)
PYACL_CONFIG(Log2, DEFAULT_Log2_CONFIG, PRECISION_1ULP_FTZ_TRUE)
PYACL_CONFIG(Log10, DEFAULT_Log10_CONFIG, PRECISION_1ULP_FTZ_TRUE)
PYACL_CONFIG(Reciprocal, DEFAULT_RECIPROCAL_CONFIG, PRECISION_1ULP_FTZ_TRUE)
PYACL_CONFIG(Div, DEFAULT_DIV_CONFIG, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE,
             PRECISION_0ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE)
PYACL_CONFIG(Sqrt, DEFAULT_SQRT_CONFIG, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE,
             PRECISION_0ULP_FTZ_FALSE)
PYACL_CONFIG(Rsqrt, DEFAULT_RSQRT_CONFIG, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE,
             PRECISION_0ULP_FTZ_FALSE)
#undef PYACL_CONFIG

}  // namespace AscendC

namespace pyacl::simd {

template <class Config>
inline constexpr Config kDefaultConfig{};

struct Algorithm {
  uint32_t options;
  int types;  // Those that it is for.
};

template <class Algo>
constexpr Algorithm algorithm_of(Algo algo) {
  if (algo == Algo::INTRINSIC || algo == Algo::PRECISION_1ULP_FTZ_TRUE) return {0, kEveryType};
  if (algo == Algo::PRECISION_1ULP_FTZ_FALSE) return {kKeepsSubnormals, kFloats};
  if constexpr (std::is_same_v<Algo, AscendC::DivAlgo>) {
    if (algo == Algo::PRECISION_0ULP_FTZ_FALSE) return {kKeepsSubnormals, kFloat};
    return {0, kFloat | kComplex64};
  }
  return {kKeepsSubnormals | kFastInverse, kFloat};
}

}  // namespace pyacl::simd
