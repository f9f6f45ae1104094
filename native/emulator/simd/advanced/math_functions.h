// What each element-wise function of the high-level API gives for one element.
#pragma once

#include <cmath>

#include "pyacl/simd/instructions.h"

namespace pyacl::simd::math {

constexpr double kPi = 3.14159265358979323846;
// The reference calls the results of some functions invalid beyond this.
constexpr double kLargestHalf = 65504;

inline double within_half(double x) { return std::fabs(x) <= kLargestHalf ? x : NAN; }

inline double swish(double x, double beta) { return x / (1 + std::exp(-beta * x)); }

// By the approximation with tanh.
inline double gelu(double x) { return swish(x, 1.5957691216057308 * (1 + 0.044715 * x * x)); }

inline double faster_gelu_v2(double x) {
  const double rest = std::fmin(std::fabs(0.7071 * x), 1.769) - 1.769;
  return x * (std::copysign(0.5 - 0.1444 * rest * rest, x) + 0.5);
}

inline double digamma(double x) {
  if (x == 0) return -std::copysign(INFINITY, x);
  if (x < 0) {
    const double fraction = x - std::floor(x);
    return fraction == 0 ? NAN : digamma(1 - x) - kPi / std::tan(kPi * fraction);
  }
  double shift = 0;
  for (; x < 10; ++x) shift += 1 / x;
  const double r = 1 / (x * x);
  const double series = r * (1. / 12 - r * (1. / 120 - r * (1. / 252 - r * (1. / 240 - r / 132))));
  return std::log(x) - 0.5 / x - series - shift;
}

inline double log_gamma(double x) {
  int sign;  // std::lgamma would write it to a global.
  return lgamma_r(x, &sign);
}

// The fraction goes through `terms` terms of the Taylor series.
inline double exp_by_series(double x, int terms) {
  if (terms == 0 || !std::isfinite(x)) return std::exp(x);
  const double whole = std::floor(x);
  double sum = 1;
  for (int i = terms; i > 0; --i) sum = 1 + sum * (x - whole) / i;
  return std::exp(whole) * sum;
}

template <class T>
T clamp(T x, T low, T high) {
  const T raised = x < low ? low : x;
  return raised > high ? high : raised;
}

inline __int128 integer_power(__int128 base, __int128 exponent) {
  if (exponent < 0) return base == 1 || base == -1 ? (exponent & 1 ? base : 1) : 0;
  uint64_t result = 1;
  for (auto factor = uint64_t(base); exponent; exponent >>= 1, factor *= factor) {
    if (exponent & 1) result *= factor;
  }
  return result;
}

// Of the sources in their order, and of MathCall::option.
using RealFunction = double (*)(double, double, double, int);
using IntegerFunction = __int128 (*)(__int128, __int128, __int128);

inline RealFunction real_function(Op op) {
#define PYACL_CASE(name, ...)                                                 \
  case Op::kAdv##name:                                                        \
    return [](double x, [[maybe_unused]] double y, [[maybe_unused]] double z, \
              [[maybe_unused]] int option) -> double { return __VA_ARGS__; }
  switch (op) {
    PYACL_CASE(Acos, std::acos(x));
    PYACL_CASE(Acosh, std::acosh(within_half(x)));
    PYACL_CASE(Asin, std::asin(x));
    PYACL_CASE(Asinh, std::asinh(within_half(x)));
    PYACL_CASE(Atan, std::atan(x));
    PYACL_CASE(Atanh, std::atanh(x));
    PYACL_CASE(Axpy, x * y + z);
    PYACL_CASE(Ceil, std::ceil(x));
    PYACL_CASE(Clamp, clamp(x, y, z));
    PYACL_CASE(ClampMax, x > y ? y : x);
    PYACL_CASE(ClampMin, x < y ? y : x);
    PYACL_CASE(Cos, std::cos(option ? x : within_half(x)));
    PYACL_CASE(Cosh, std::cosh(x));
    PYACL_CASE(Digamma, digamma(x));
    PYACL_CASE(Erf, std::erf(x));
    PYACL_CASE(Erfc, std::erfc(x));
    PYACL_CASE(Exp, exp_by_series(x, option));
    PYACL_CASE(FasterGelu, swish(x, 1.702));
    PYACL_CASE(FasterGeluV2, faster_gelu_v2(x));
    PYACL_CASE(Floor, std::floor(x));
    PYACL_CASE(Fma, x * y + z);
    PYACL_CASE(Fmod, std::fmod(x, y));
    PYACL_CASE(Frac, x - std::trunc(x));
    PYACL_CASE(GeGLU, x * gelu(y));
    PYACL_CASE(Gelu, gelu(x));
    PYACL_CASE(Hypot, std::hypot(x, y));
    PYACL_CASE(IsFinite, std::isfinite(x));
    PYACL_CASE(IsInf, std::isinf(x));
    PYACL_CASE(IsNan, std::isnan(x));
    PYACL_CASE(Lgamma, log_gamma(x));
    PYACL_CASE(Log, std::log(x));
    PYACL_CASE(Log10, std::log10(x));
    PYACL_CASE(Log2, std::log2(x));
    PYACL_CASE(LogicalAnd, x != 0 && y != 0);
    PYACL_CASE(LogicalAnds, x != 0 && y != 0);
    PYACL_CASE(LogicalNot, x == 0);
    PYACL_CASE(LogicalOr, x != 0 || y != 0);
    PYACL_CASE(LogicalOrs, x != 0 || y != 0);
    PYACL_CASE(LogicalXor, (x != 0) != (y != 0));
    PYACL_CASE(Power, std::pow(x, y));
    PYACL_CASE(ReGlu, x * (y < 0 ? 0 : y));
    PYACL_CASE(Rint, std::nearbyint(x));
    PYACL_CASE(Round, std::nearbyint(x));
    PYACL_CASE(Sigmoid, 1 / (1 + std::exp(-x)));
    PYACL_CASE(Sign, (x > 0) - (x < 0));
    PYACL_CASE(Silu, swish(x, 1));
    PYACL_CASE(Sin, std::sin(option ? x : within_half(x)));
    PYACL_CASE(Sinh, std::sinh(x));
    PYACL_CASE(SwiGLU, x * swish(y, z));
    PYACL_CASE(Swish, swish(x, y));
    PYACL_CASE(Tan, std::tan(within_half(x)));
    PYACL_CASE(Tanh, std::tanh(x));
    PYACL_CASE(Trunc, std::trunc(x));
    default:
      fault("%s has no function of real numbers", instruction(op).name);
  }
#undef PYACL_CASE
}

inline IntegerFunction integer_function(Op op) {
#define PYACL_CASE(name, ...)                                                                     \
  case Op::kAdv##name:                                                                            \
    return [](__int128 x, [[maybe_unused]] __int128 y, [[maybe_unused]] __int128 z) -> __int128 { \
      return __VA_ARGS__;                                                                         \
    }
  switch (op) {
    PYACL_CASE(BitwiseAnd, x & y);
    PYACL_CASE(BitwiseNot, ~x);
    PYACL_CASE(BitwiseOr, x | y);
    PYACL_CASE(BitwiseXor, x ^ y);
    PYACL_CASE(Clamp, clamp(x, y, z));
    PYACL_CASE(Power, integer_power(x, y));
    PYACL_CASE(Sign, (x > 0) - (x < 0));
    PYACL_CASE(Xor, x ^ y);
    default:
      fault("%s has no function of integers", instruction(op).name);
  }
#undef PYACL_CASE
}

}  // namespace pyacl::simd::math
