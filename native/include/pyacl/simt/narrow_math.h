// The functions that half and bfloat16_t share, singly and in pairs. Each computes in float and
// rounds once. This is included once for each, as PYACL_T, with its pair as PYACL_PAIR.

#define PYACL_SATURATED(value) pyacl::simt::saturated(PYACL_T(value))
// The control register's saturation leaves the basic arithmetic of bfloat16_t alone.
#define PYACL_BASIC(value) (std::is_same_v<PYACL_T, half> ? PYACL_SATURATED(value) : PYACL_T(value))

#define PYACL_OF_ONE(name, of_pair, result) \
  inline PYACL_T name(PYACL_T value) {      \
    using namespace pyacl::simt;            \
    const float x = value;                  \
    return result;                          \
  }                                         \
  inline PYACL_PAIR of_pair(PYACL_PAIR x) { return {name(x.x), name(x.y)}; }
#define PYACL_NARROW_MATH(name, result) PYACL_OF_ONE(h##name, h2##name, PYACL_SATURATED(result))
PYACL_NARROW_MATH(exp, flushed(expf(x)))
PYACL_NARROW_MATH(exp2, flushed(exp2f(x)))
PYACL_NARROW_MATH(exp10, flushed(powf(10.0f, x)))
PYACL_NARROW_MATH(log, logf(x))
PYACL_NARROW_MATH(log2, log2f(x))
PYACL_NARROW_MATH(log10, log10f(x))
PYACL_NARROW_MATH(sqrt, sqrtf(flushed(x)))
PYACL_NARROW_MATH(rsqrt, 1 / sqrtf(flushed(x)))
PYACL_NARROW_MATH(rcp, flushed(1 / flushed(x)))
PYACL_NARROW_MATH(sin, sinf(x))
PYACL_NARROW_MATH(cos, cosf(x))
PYACL_NARROW_MATH(tanh, tanhf(x))
PYACL_NARROW_MATH(floor, floorf(x))
PYACL_NARROW_MATH(ceil, ceilf(x))
PYACL_NARROW_MATH(rint, rintf(x))
PYACL_NARROW_MATH(trunc, truncf(x))
PYACL_OF_ONE(__hneg, __hnegx2, PYACL_BASIC(-x))

inline PYACL_T __habs(PYACL_T x) { return PYACL_T::from_bits(x.bits & 0x7fff); }
inline PYACL_PAIR __habsx2(PYACL_PAIR x) {
  return {PYACL_BASIC(__habs(x.x)), PYACL_BASIC(__habs(x.y))};
}

#define PYACL_OF_TWO(name, result)                     \
  inline PYACL_T name(PYACL_T first, PYACL_T second) { \
    using namespace pyacl::simt;                       \
    const float x = first, y = second;                 \
    return result;                                     \
  }
PYACL_OF_TWO(__hadd, PYACL_BASIC(x + y))
PYACL_OF_TWO(__hsub, PYACL_BASIC(x - y))
PYACL_OF_TWO(__hmul, PYACL_BASIC(x* y))
PYACL_OF_TWO(__hdiv, PYACL_SATURATED(flushed(flushed(x) / flushed(y))))
PYACL_OF_TWO(__hmax, maximum(x, y))
PYACL_OF_TWO(__hmin, minimum(x, y))
PYACL_OF_TWO(__hmax_nan, __builtin_isunordered(x, y) ? x + y : maximum(x, y))
PYACL_OF_TWO(__hmin_nan, __builtin_isunordered(x, y) ? x + y : minimum(x, y))

#define PYACL_OF_PAIRS(name, single, finish)                     \
  inline PYACL_PAIR name(PYACL_PAIR x, PYACL_PAIR y) {           \
    return {finish(single(x.x, y.x)), finish(single(x.y, y.y))}; \
  }
PYACL_OF_PAIRS(__haddx2, __hadd, )
PYACL_OF_PAIRS(__hsubx2, __hsub, )
PYACL_OF_PAIRS(__hmulx2, __hmul, )
PYACL_OF_PAIRS(__hdivx2, __hdiv, )
PYACL_OF_PAIRS(__hmaxx2_nan, __hmax_nan, )
PYACL_OF_PAIRS(__hminx2_nan, __hmin_nan, )
// Unlike __hmax and __hmin, these two keep a NaN.
PYACL_OF_PAIRS(__hmaxx2, __hmax_nan, PYACL_BASIC)
PYACL_OF_PAIRS(__hminx2, __hmin_nan, PYACL_BASIC)

inline PYACL_T __hfma(PYACL_T x, PYACL_T y, PYACL_T z) {
  const PYACL_T result = pyacl::simt::fused_multiply_add(x, y, z);
  return PYACL_BASIC(result);
}
inline PYACL_T __hfma_relu(PYACL_T x, PYACL_T y, PYACL_T z) {
  return __hmax_nan(__hfma(x, y, z), PYACL_T::from_bits(0));
}
inline PYACL_PAIR __hfmax2(PYACL_PAIR x, PYACL_PAIR y, PYACL_PAIR z) {
  return {__hfma(x.x, y.x, z.x), __hfma(x.y, y.y, z.y)};
}
inline PYACL_PAIR __hfmax2_relu(PYACL_PAIR x, PYACL_PAIR y, PYACL_PAIR z) {
  return {__hfma_relu(x.x, y.x, z.x), __hfma_relu(x.y, y.y, z.y)};
}
inline PYACL_PAIR __hcmadd(PYACL_PAIR x, PYACL_PAIR y, PYACL_PAIR z) {
  return {__hfma(-x.y, y.y, __hfma(x.x, y.x, z.x)), __hfma(x.y, y.x, __hfma(x.x, y.y, z.y))};
}

inline bool __hisnan(PYACL_T x) { return __builtin_isnan(float(x)); }
inline bool __hisinf(PYACL_T x) { return __builtin_isinf(float(x)); }
inline PYACL_PAIR __isnanx2(PYACL_PAIR x) { return {float(__hisnan(x.x)), float(__hisnan(x.y))}; }

#define PYACL_PAIR_COMPARISONS(name, holds)                                       \
  inline unsigned __h##name##x2_mask(PYACL_PAIR x, PYACL_PAIR y) {                \
    return (holds(x.x, y.x) ? 0xffffu : 0) | (holds(x.y, y.y) ? 0xffff0000u : 0); \
  }                                                                               \
  inline bool __hb##name##x2(PYACL_PAIR x, PYACL_PAIR y) {                        \
    return holds(x.x, y.x) && holds(x.y, y.y);                                    \
  }                                                                               \
  inline PYACL_PAIR __h##name##x2(PYACL_PAIR x, PYACL_PAIR y) {                   \
    return {float(holds(x.x, y.x)), float(holds(x.y, y.y))};                      \
  }
// The form that ends in u also holds if an operand is NaN.
#define PYACL_COMPARISONS(name, op)                                            \
  inline bool __h##name(PYACL_T x, PYACL_T y) { return float(x) op float(y); } \
  inline bool __h##name##u(PYACL_T x, PYACL_T y) {                             \
    return __hisnan(x) || __hisnan(y) || __h##name(x, y);                      \
  }                                                                            \
  PYACL_PAIR_COMPARISONS(name, __h##name)                                      \
  PYACL_PAIR_COMPARISONS(name##u, __h##name##u)
PYACL_COMPARISONS(eq, ==)
PYACL_COMPARISONS(lt, <)
PYACL_COMPARISONS(le, <=)
PYACL_COMPARISONS(gt, >)
PYACL_COMPARISONS(ge, >=)

#define PYACL_DIFFER(x, y) __builtin_islessgreater(float(x), float(y))
inline bool __hneu(PYACL_T x, PYACL_T y) { return !__heq(x, y); }
// For a single half, the reference has NaN differ from everything.
inline bool __hne(PYACL_T x, PYACL_T y) {
  return std::is_same_v<PYACL_T, half> ? __hneu(x, y) : PYACL_DIFFER(x, y);
}
PYACL_PAIR_COMPARISONS(ne, PYACL_DIFFER)
PYACL_PAIR_COMPARISONS(neu, __hneu)

inline float __low2float(PYACL_PAIR x) { return x.x; }
inline float __high2float(PYACL_PAIR x) { return x.y; }
inline PYACL_PAIR __lowhigh2highlow(PYACL_PAIR x) { return {x.y, x.x}; }

#undef PYACL_SATURATED
#undef PYACL_BASIC
#undef PYACL_OF_ONE
#undef PYACL_NARROW_MATH
#undef PYACL_OF_TWO
#undef PYACL_OF_PAIRS
#undef PYACL_PAIR_COMPARISONS
#undef PYACL_COMPARISONS
#undef PYACL_DIFFER
#undef PYACL_T
#undef PYACL_PAIR
