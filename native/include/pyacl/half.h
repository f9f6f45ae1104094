// half and bfloat16_t, which are built into the device compiler and classes here.
#pragma once

#include <stdint.h>

#include <type_traits>

#if defined(__has_builtin)
#if __has_builtin(__builtin_bit_cast)
#define PYACL_HAS_BIT_CAST
#endif
#endif

namespace pyacl::narrow {

template <class To, class From>
constexpr To bit_cast(From value) {
#ifdef PYACL_HAS_BIT_CAST
  return __builtin_bit_cast(To, value);
#else
  To result{};
  __builtin_memcpy(&result, &value, sizeof result);
  return result;
#endif
}

// Loops with `?:` do not vectorise: a compiler keeps it as a branch around arithmetic on floats.
constexpr uint32_t pick(bool condition, uint32_t yes, uint32_t no) {
  return no ^ ((yes ^ no) & -uint32_t{condition});
}

// The two formats. Encoding rounds to nearest, ties to even.
struct Half {
  static constexpr uint16_t encode(float value) {
    const uint32_t bits = bit_cast<uint32_t>(value);
    const uint32_t sign = bits >> 16 & 0x8000, magnitude = bits & 0x7fffffff;
    const bool is_subnormal = int32_t(magnitude) < 0x38800000;
    // The last place of 0.5f is that of a subnormal half, so the addition does the rounding.
    const float shifted = bit_cast<float>(pick(is_subnormal, magnitude, 0)) + 0.5f;
    const uint32_t finite = pick(is_subnormal, bit_cast<uint32_t>(shifted) & 0x7ff,
                                 (magnitude - 0x38000000 + 0xfff + (magnitude >> 13 & 1)) >> 13);
    const uint32_t special =
        pick(int32_t(magnitude) > 0x7f800000, 0x7e00 | (magnitude >> 13 & 0x3ff), 0x7c00);
    return uint16_t(sign | pick(int32_t(magnitude) < 0x47800000, finite, special));
  }
  static constexpr float decode(uint16_t bits) {
    const uint32_t sign = uint32_t(bits & 0x8000) << 16;
    const int32_t magnitude = bits & 0x7fff;
    const uint32_t subnormal = bit_cast<uint32_t>(float(magnitude) * 0x1p-24f);
    const uint32_t normal = (magnitude << 13) + pick(magnitude < 0x7c00, 0x38000000, 0x70000000);
    return bit_cast<float>(sign | pick(magnitude < 0x400, subnormal, normal));
  }
};

struct BFloat16 {
  static constexpr uint16_t encode(float value) {
    const uint32_t bits = bit_cast<uint32_t>(value);
    if ((bits & 0x7fffffff) > 0x7f800000) return uint16_t(bits >> 16 | 0x40);
    return uint16_t((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
  static constexpr float decode(uint16_t bits) { return bit_cast<float>(uint32_t(bits) << 16); }
};

// Rounding to odd keeps enough for the second rounding, to 16 bits, to be correct.
template <class T>
constexpr float to_float_odd(T value) {
  if constexpr (std::is_same_v<T, float> || sizeof(T) < 4) {
    return float(value);
  } else {
    using Exact =
        std::conditional_t<sizeof(T) == 4 || std::is_same_v<T, double>, double, long double>;
    const Exact exact = Exact(value);
    const float nearest = float(exact);
    if (Exact(nearest) == exact || exact != exact) return nearest;
    const bool rounded_away = (Exact(nearest) > exact) == (exact > 0);
    return bit_cast<float>((bit_cast<uint32_t>(nearest) - rounded_away) | 1);
  }
}

template <bool Condition>
using If = std::enable_if_t<Condition, int>;

template <class Format>
struct Float {
  uint16_t bits;

  Float() = default;
  template <class T, If<std::is_arithmetic_v<T>> = 0>
  constexpr Float(T value) : bits(Format::encode(to_float_odd(value))) {}
  template <class Other>
  constexpr explicit Float(Float<Other> value) : Float(float(value)) {}

  // The members for volatile objects are templates, so that the class stays trivially copyable.
  template <class T, If<std::is_same_v<T, Float>> = 0>
  Float(const volatile T& value) : bits(value.bits) {}
  template <class = void>
  void operator=(Float value) volatile {
    bits = value.bits;
  }
  template <class T, If<std::is_same_v<std::remove_cv_t<T>, float>> = 0>
  operator T() const volatile {
    return Format::decode(bits);
  }
  template <class T, If<std::is_arithmetic_v<T> && !std::is_same_v<std::remove_cv_t<T>, float>> = 0>
  explicit operator T() const volatile {
    return T(Format::decode(bits));
  }
  Float operator-() const volatile { return from_bits(bits ^ 0x8000); }

  static constexpr Float from_bits(uint16_t pattern) {
    Float result{};
    result.bits = pattern;
    return result;
  }

  // Only float is implicit. Were int too, `ok ? x[i] : 0` would be ambiguous.
  template <class T, If<std::is_same_v<std::remove_cv_t<T>, float>> = 0>
  constexpr operator T() const {
    return Format::decode(bits);
  }
  template <class T, If<std::is_arithmetic_v<T> && !std::is_same_v<std::remove_cv_t<T>, float>> = 0>
  constexpr explicit operator T() const {
    return T(Format::decode(bits));
  }

  constexpr Float operator+() const { return *this; }
  constexpr Float operator-() const { return from_bits(bits ^ 0x8000); }
  constexpr Float& operator++() { return *this += 1; }
  constexpr Float& operator--() { return *this -= 1; }
  constexpr Float operator++(int) {
    const Float before = *this;
    ++*this;
    return before;
  }
  constexpr Float operator--(int) {
    const Float before = *this;
    --*this;
    return before;
  }
};

// The usual arithmetic conversions: these types rank above the integers and below float.
template <class A, class B, class = void>
struct Common {};
template <class F, class G>
struct Common<Float<F>, Float<G>> {
  using type = std::conditional_t<std::is_same_v<F, G>, Float<F>, float>;
};
template <class F, class B>
struct Common<Float<F>, B, std::enable_if_t<std::is_arithmetic_v<B>>> {
  using type = std::conditional_t<std::is_integral_v<B>, Float<F>, B>;
};
template <class A, class F>
struct Common<A, Float<F>, std::enable_if_t<std::is_arithmetic_v<A>>> : Common<Float<F>, A> {};

// A value converted to C, held in a built-in type. float has enough bits that rounding its
// sum, product or quotient again is harmless.
template <class C, class T>
constexpr auto operand(T value) {
  return std::conditional_t<std::is_class_v<C>, float, C>(C(value));
}

#define PYACL_ARITHMETIC(op)                                         \
  template <class A, class B, class C = typename Common<A, B>::type> \
  constexpr C operator op(A a, B b) {                                \
    return C(operand<C>(a) op operand<C>(b));                        \
  }                                                                  \
  template <class A, class B, class = typename Common<A, B>::type>   \
  constexpr A& operator op## = (A & a, B b) {                        \
    return a = A(a op b);                                            \
  }                                                                  \
  template <class A, class B, class = typename Common<A, B>::type>   \
  void operator op## = (volatile A & a, B b) {                       \
    a = A(a op b);                                                   \
  }
#define PYACL_COMPARISON(op)                                         \
  template <class A, class B, class C = typename Common<A, B>::type> \
  constexpr bool operator op(A a, B b) {                             \
    return operand<C>(a) op operand<C>(b);                           \
  }
PYACL_ARITHMETIC(+)
PYACL_ARITHMETIC(-)
PYACL_ARITHMETIC(*)
PYACL_ARITHMETIC(/)
PYACL_COMPARISON(==)
PYACL_COMPARISON(!=)
PYACL_COMPARISON(<)
PYACL_COMPARISON(<=)
PYACL_COMPARISON(>)
PYACL_COMPARISON(>=)
#undef PYACL_ARITHMETIC
#undef PYACL_COMPARISON

}  // namespace pyacl::narrow

#undef PYACL_HAS_BIT_CAST

using half = pyacl::narrow::Float<pyacl::narrow::Half>;
using float16_t = half;
using float32_t = float;
using bfloat16_t = pyacl::narrow::Float<pyacl::narrow::BFloat16>;
