// The maths and conversions of AscendC::Simt. They use built-ins, as <math.h> is slow to parse.
#pragma once

#include "pyacl/simt/norms.h"
#include "pyacl/simt/runtime.h"

namespace AscendC::Simt {

enum class SatMode { NO_SAT = 0, SAT };

#define PYACL_TAKES(name, T, types, words) \
  using namespace pyacl::simd;             \
  namespace simt = pyacl::simt;            \
  static_assert((type_of<T>() & (types)) != 0, "Simt::" #name " takes " words)
#define PYACL_FUNCTION(Result, name, parameters, types, words, ...) \
  template <class T>                                                \
  Result name parameters {                                          \
    PYACL_TAKES(name, T, types, words);                             \
    return __VA_ARGS__;                                             \
  }
#define PYACL_ON_FLOAT(name, parameters, ...) \
  PYACL_FUNCTION(T, name, parameters, kFloat, "float", __VA_ARGS__)
#define PYACL_OF_ONE(name, function) PYACL_ON_FLOAT(name, (T x), function(x))
#define PYACL_OF_TWO(name, function) PYACL_ON_FLOAT(name, (T x, T y), function(x, y))
// With a second type, for an argument that is a whole number.
#define PYACL_MIXED(Result, name, parameters, Real, Whole, types, words, ...)         \
  template <class T, class U>                                                         \
  Result name parameters {                                                            \
    PYACL_TAKES(name, Real, kFloat, "float");                                         \
    static_assert((type_of<Whole>() & (types)) != 0, "Simt::" #name " takes " words); \
    return __VA_ARGS__;                                                               \
  }

PYACL_OF_ONE(Sin, __builtin_sinf)
PYACL_OF_ONE(Cos, __builtin_cosf)
PYACL_OF_ONE(Tan, __builtin_tanf)
PYACL_OF_ONE(Sinh, __builtin_sinhf)
PYACL_OF_ONE(Cosh, __builtin_coshf)
PYACL_OF_ONE(Tanh, __builtin_tanhf)
PYACL_OF_ONE(Asin, __builtin_asinf)
PYACL_OF_ONE(Acos, __builtin_acosf)
PYACL_OF_ONE(Atan, __builtin_atanf)
PYACL_OF_ONE(Asinh, __builtin_asinhf)
PYACL_OF_ONE(Acosh, __builtin_acoshf)
PYACL_OF_ONE(Atanh, __builtin_atanhf)
PYACL_OF_ONE(Exp, __builtin_expf)
PYACL_OF_ONE(Exp2, __builtin_exp2f)
PYACL_OF_ONE(Exp10, __builtin_exp10f)
PYACL_OF_ONE(Expm1, __builtin_expm1f)
PYACL_OF_ONE(Log, __builtin_logf)
PYACL_OF_ONE(Log2, __builtin_log2f)
PYACL_OF_ONE(Log10, __builtin_log10f)
PYACL_OF_ONE(Log1p, __builtin_log1pf)
PYACL_OF_ONE(Logb, __builtin_logbf)
PYACL_OF_ONE(Sqrt, __builtin_sqrtf)
PYACL_OF_ONE(Cbrt, __builtin_cbrtf)
PYACL_OF_ONE(Erf, __builtin_erff)
PYACL_OF_ONE(Erfc, __builtin_erfcf)
PYACL_OF_ONE(Tgamma, __builtin_tgammaf)
PYACL_OF_ONE(Lgamma, __builtin_lgammaf)
PYACL_OF_ONE(NearbyInt, __builtin_nearbyintf)
PYACL_OF_ONE(J0, __builtin_j0f)
PYACL_OF_ONE(J1, __builtin_j1f)
PYACL_OF_ONE(Y0, __builtin_y0f)
PYACL_OF_ONE(Y1, __builtin_y1f)
PYACL_OF_ONE(Sinpi, simt::sinpi)
PYACL_OF_ONE(Cospi, simt::cospi)
PYACL_OF_ONE(Tanpi, simt::tanpi)
PYACL_OF_ONE(Erfinv, simt::erfinv)
PYACL_OF_ONE(Erfcinv, simt::erfcinv)
PYACL_OF_ONE(Erfcx, simt::erfcx)
PYACL_OF_ONE(Normcdf, simt::normcdf)
PYACL_OF_TWO(Atan2, __builtin_atan2f)
PYACL_OF_TWO(Hypot, __builtin_hypotf)
PYACL_OF_TWO(Pow, __builtin_powf)
PYACL_OF_TWO(Fdim, __builtin_fdimf)
PYACL_OF_TWO(Mod, __builtin_fmodf)
PYACL_OF_TWO(Remainder, __builtin_remainderf)
PYACL_OF_TWO(CopySign, __builtin_copysignf)
PYACL_OF_TWO(NextAfter, __builtin_nextafterf)
PYACL_ON_FLOAT(Rsqrt, (T x), 1 / __builtin_sqrtf(simt::flushed(x)))
PYACL_ON_FLOAT(Rcbrt, (T x), T(1 / __builtin_cbrt(x)))
PYACL_ON_FLOAT(CylBesselI0, (T x), simt::bessel_i(0, x))
PYACL_ON_FLOAT(CylBesselI1, (T x), simt::bessel_i(1, x))
PYACL_ON_FLOAT(Rhypot, (T x, T y), (simt::Squares() + x + y).inverse())
PYACL_ON_FLOAT(Norm3d, (T a, T b, T c), (simt::Squares() + a + b + c).norm())
PYACL_ON_FLOAT(Rnorm3d, (T a, T b, T c), (simt::Squares() + a + b + c).inverse())
PYACL_ON_FLOAT(Norm4d, (T a, T b, T c, T d), (simt::Squares() + a + b + c + d).norm())
PYACL_ON_FLOAT(Rnorm4d, (T a, T b, T c, T d), (simt::Squares() + a + b + c + d).inverse())
PYACL_FUNCTION(void, Sincos, (T x, T& s, T& c), kFloat, "float", void((s = Sin(x), c = Cos(x))))
PYACL_FUNCTION(void, Sincospi, (T x, T& s, T& c), kFloat, "float",
               void((s = Sinpi(x), c = Cospi(x))))
PYACL_FUNCTION(int, Ilogb, (T x), kFloat, "float",
               x == 0 || x != x ? INT32_MIN : __builtin_ilogbf(x))

PYACL_MIXED(T, Frexp, (T x, U& exp), T, U, kInt32, "an int", __builtin_frexpf(x, &exp))
PYACL_MIXED(T, Ldexp, (T x, U exp), T, U, kInt32, "an int", __builtin_ldexpf(x, exp))
PYACL_MIXED(T, ScaLbn, (T x, U n), T, U, kInt32 | kInt64, "an int32_t or int64_t",
            __builtin_scalblnf(x, n))
PYACL_MIXED(T, RemQuo, (T x, T y, U* quo), T, U, kInt32, "an int", __builtin_remquof(x, y, quo))
PYACL_MIXED(U, Jn, (T n, U x), U, T, kInt32, "an int",
            n < 0 ? __builtin_nanf("") : __builtin_jnf(n, x))
PYACL_MIXED(U, Yn, (T n, U x), U, T, kInt32, "an int",
            n < 0 ? __builtin_nanf("") : __builtin_ynf(n, x))
PYACL_MIXED(U, Norm, (T n, U* a), U, T, kInt32, "an int", simt::squares_of(n, a).norm())
PYACL_MIXED(U, Rnorm, (T n, U* a), U, T, kInt32, "an int", simt::squares_of(n, a).inverse())

#define PYACL_TO_WHOLE(name, function)                                              \
  PYACL_FUNCTION(T, name, (T x), kFloats | kBFloat16, "float, half and bfloat16_t", \
                 sizeof(T) == 2 ? simt::saturated(T(function(x))) : T(function(x)))
PYACL_TO_WHOLE(Round, __builtin_roundf)
PYACL_TO_WHOLE(Rint, __builtin_rintf)
PYACL_TO_WHOLE(Floor, __builtin_floorf)
PYACL_TO_WHOLE(Ceil, __builtin_ceilf)
PYACL_TO_WHOLE(Trunc, __builtin_truncf)

PYACL_FUNCTION(bool, IsFinite, (T x), kFloats, "float and half", simt::is_finite(x))
PYACL_FUNCTION(bool, IsNan, (T x), kFloats, "float and half", __builtin_isnan(float(x)))
PYACL_FUNCTION(bool, IsInf, (T x), kFloats, "float and half", __builtin_isinf(float(x)))
PYACL_FUNCTION(T, Fma, (T x, T y, T z), kFloats, "float and half",
               simt::saturated(T(simt::fused_multiply_add(x, y, z))))
PYACL_FUNCTION(T, Abs, (T x), kFloats | kInt32 | kInt64, "int32_t, int64_t, float and half",
               std::is_integral_v<T> ? (x < 0 ? -x : x) : T(__builtin_fabsf(x)))
PYACL_FUNCTION(T, Max, (T x, T y), kIntegers | kFloats, "integers, float and half",
               std::is_integral_v<T> ? (y > x ? y : x) : T(simt::maximum(x, y)))
PYACL_FUNCTION(T, Min, (T x, T y), kIntegers | kFloats, "integers, float and half",
               std::is_integral_v<T> ? (y < x ? y : x) : T(simt::minimum(x, y)))

PYACL_FUNCTION(T, UintDiv, (T dividend, T magic, T shift), kUint32 | kUint64,
               "uint32_t and uint64_t",
               T(dividend + T(__uint128_t{dividend} * magic >> 8 * sizeof(T))) >> shift)
PYACL_FUNCTION(T, MulHi, (T x, T y), kInt32 | kUint32, "int32_t and uint32_t",
               T(uint64_t(x) * uint64_t(y) >> 32))
PYACL_FUNCTION(T, Brev, (T x), kUint32 | kUint64, "uint32_t and uint64_t",
               T(simt::reverse_bits(x) >> (64 - 8 * sizeof(T))))
PYACL_FUNCTION(T, BytePerm, (T x, T y, T s), kUint32, "uint32_t", simt::permute_bytes(x, y, s))
PYACL_FUNCTION(int32_t, Popc, (T x), kUint32 | kUint64, "uint32_t and uint64_t",
               __builtin_popcountll(x))
PYACL_FUNCTION(int32_t, Ffs, (T x), kInt32 | kInt64, "int32_t and int64_t", __builtin_ffsll(x))
PYACL_FUNCTION(int32_t, Clz, (T x), kInt32 | kUint32 | k64Bit, "32- and 64-bit integers",
               x ? __builtin_clzll(uint64_t(x) << (64 - 8 * sizeof(T))) : 8 * sizeof(T))

#undef PYACL_TAKES
#undef PYACL_FUNCTION
#undef PYACL_ON_FLOAT
#undef PYACL_OF_ONE
#undef PYACL_OF_TWO
#undef PYACL_MIXED
#undef PYACL_TO_WHOLE

}  // namespace AscendC::Simt

namespace pyacl::simt {

constexpr bool can_cast(simd::Type from, simd::Type to, RoundMode mode) {
  using namespace simd;
  const auto between = [=](int a, int b) { return (from & a && to & b) || (from & b && to & a); };
  const bool narrows = from == kFloat && to & (kHalf | kBFloat16);
  if (mode == RoundMode::CAST_NONE) return from & (kHalf | kBFloat16) && to == kFloat;
  if (mode == RoundMode::CAST_ODD) return from == kFloat && to == kHalf;
  if (mode == RoundMode::CAST_EVEN || mode == RoundMode::CAST_ZERO) {
    return narrows || between(kFloat, kInt32 | kInt64);
  }
  return mode <= RoundMode::CAST_TRUNC && from != to &&
         (between(kFloats | kBFloat16, kFloats | kBFloat16 | kInt32 | kUint32) ||
          between(kFloat, k64Bit));
}

}  // namespace pyacl::simt

namespace AscendC::Simt {

template <class T, class U, pyacl::simd::RoundMode roundMode, SatMode satMode = SatMode::NO_SAT>
T Cast(U x) {
  using Mode = pyacl::simd::RoundMode;
  static_assert(
      pyacl::simt::can_cast(pyacl::simd::type_of<U>(), pyacl::simd::type_of<T>(), roundMode),
      "Simt::Cast has no such round mode for this pair of types");
  constexpr Mode kMode = roundMode == Mode::CAST_EVEN   ? Mode::CAST_RINT
                         : roundMode == Mode::CAST_ZERO ? Mode::CAST_TRUNC
                                                        : roundMode;
  return pyacl::simt::rounded<T>(x, kMode, satMode == SatMode::SAT);
}

}  // namespace AscendC::Simt
