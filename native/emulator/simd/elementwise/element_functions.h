// What the element-wise instructions do to one element. `of` gets an integer, a float or a
// complex64, and its result is converted to that type. The 16-bit floats are computed as float.
#pragma once

#include <cmath>

#include "pyacl/simd/instructions.h"

namespace pyacl::simd::element {

// Integers wrap.
template <class T>
using Wide = std::conditional_t<std::is_integral_v<T>,
                                std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>, T>;

template <class T>
constexpr uint32_t kBits = 8 * sizeof(T);

enum Trait {
  kSignless = 1,   // Signed and unsigned integers have the same bits.
  kBitwise = 2,    // So have all types of one size.
  kOverflows = 4,  // The result for integers may saturate.
  kFlushes = 8,    // dav-3510 takes subnormal inputs and results for zero.
};

// The base of an element function: how many sources it has, and the types that `of` is for.
template <int sources, int types, int traits = 0>
struct Function {
  static constexpr int kSources = sources, kTypes = types, kTraits = traits;
};

constexpr int kReal = kIntegers | kFloat;

struct Add : Function<2, kReal | kComplex64, kSignless | kOverflows> {
  template <class T>
  static auto of(T a, T b) {
    return Wide<T>(a) + Wide<T>(b);
  }
  static complex64 of(complex64 a, complex64 b) { return {a.real + b.real, a.imag + b.imag}; }
};

struct Sub : Function<2, kReal | kComplex64, kSignless | kOverflows> {
  template <class T>
  static auto of(T a, T b) {
    return Wide<T>(a) - Wide<T>(b);
  }
  static complex64 of(complex64 a, complex64 b) { return {a.real - b.real, a.imag - b.imag}; }
};

struct Mul : Function<2, (kReal & ~k8Bit) | kComplex64, kSignless | kOverflows> {
  template <class T>
  static auto of(T a, T b) {
    return Wide<T>(a) * Wide<T>(b);
  }
  static complex64 of(complex64 a, complex64 b) {
    const double x = a.real, y = a.imag;
    return {float(x * b.real - y * b.imag), float(x * b.imag + y * b.real)};
  }
};

// The high half of the product.
struct Mull : Function<2, kInt32 | kUint32> {
  template <class T>
  static auto of(T a, T b) {
    return uint64_t(a) * uint64_t(b) >> 32;
  }
};

struct Div : Function<2, (kReal & ~k8Bit) | kComplex64, kFlushes> {
  template <class T>
  static T of(T a, T b) {
    if (b == 0) return T(-1);
    return std::is_signed_v<T> && b == T(-1) ? T(-Wide<T>(a)) : T(a / b);
  }
  static float of(float a, float b) { return a / b; }
  static complex64 of(complex64 a, complex64 b) {
    const double x = b.real, y = b.imag, norm = x * x + y * y;
    return {float((a.real * x + a.imag * y) / norm), float((a.imag * x - a.real * y) / norm)};
  }
};

// In these two, a NaN on either side is the result, and -0 is less than +0.
struct Max : Function<2, kReal> {
  template <class T>
  static T of(T a, T b) {
    return a > b ? a : b;
  }
  static float of(float a, float b) {
    const uint32_t x = narrow::bit_cast<uint32_t>(a), y = narrow::bit_cast<uint32_t>(b);
    const uint32_t takes_a = -uint32_t((a > b) | (a != a)), are_equal = -uint32_t(a == b);
    return narrow::bit_cast<float>((x & takes_a) | (y & ~takes_a & (x | ~are_equal)));
  }
};

struct Min : Function<2, kReal> {
  template <class T>
  static T of(T a, T b) {
    return a < b ? a : b;
  }
  static float of(float a, float b) { return -Max::of(-a, -b); }
};

struct Prelu : Function<2, kFloat> {
  static float of(float a, float slope) {
    return a * (narrow::bit_cast<int32_t>(a) < 0 ? slope : 1);
  }
};

struct Neg : Function<1, kReal, kSignless | kOverflows> {
  template <class T>
  static auto of(T a) {
    return -Wide<T>(a);
  }
};

struct Abs : Function<1, kSigned | kFloat, kOverflows> {
  template <class T>
  static auto of(T a) {
    return a < 0 ? -Wide<T>(a) : Wide<T>(a);
  }
  static float of(float a) { return std::fabs(a); }
};

struct Relu : Function<1, kFloat | (kSigned & ~kInt8) | kUint64> {
  template <class T>
  static T of(T a) {
    return Max::of(a, T{});
  }
};

struct Reciprocal : Function<1, kFloat | k64Bit, kFlushes> {
  template <class T>
  static T of(T a) {
    return Div::of(T(1), a);
  }
};

#define PYACL_OF_FLOAT(name, result)            \
  struct name : Function<1, kFloat, kFlushes> { \
    static float of(float a) { return result; } \
  };
PYACL_OF_FLOAT(Exp, std::exp(a))
PYACL_OF_FLOAT(Ln, std::log(a))
PYACL_OF_FLOAT(Log2, std::log2(a))
PYACL_OF_FLOAT(Log10, float(std::log10(double(a))))
PYACL_OF_FLOAT(Sqrt, std::sqrt(a))
PYACL_OF_FLOAT(Rsqrt, float(1 / std::sqrt(double(a))))
#undef PYACL_OF_FLOAT

struct Not : Function<1, kUnsigned, kBitwise> {
  template <class T>
  static auto of(T a) {
    return ~a;
  }
};

#define PYACL_OF_BITS(name, symbol)                \
  struct name : Function<2, kUnsigned, kBitwise> { \
    template <class T>                             \
    static auto of(T a, T b) {                     \
      return a symbol b;                           \
    }                                              \
  };
PYACL_OF_BITS(And, &)
PYACL_OF_BITS(Or, |)
PYACL_OF_BITS(Xor, ^)
#undef PYACL_OF_BITS

// The distance of a shift is signed. A negative one is undefined, and gives the bytes kUbPoison.

// A signed integer keeps its sign, unless the distance exceeds its width.
struct ShiftLeft : Function<2, kIntegers> {
  template <class T>
  static T of(T a, T distance) {
    if (std::make_signed_t<T>(distance) < 0) return T(-1);
    if (Wide<T>(distance) > kBits<T>) return 0;
    const Wide<T> sign = Wide<T>(std::is_signed_v<T>) << (kBits<T> - 1);
    const Wide<T> moved = Wide<T>(distance) < kBits<T> ? Wide<T>(a) << distance : 0;
    return T((moved & ~sign) | (Wide<T>(a) & sign));
  }
};

struct ShiftRight : Function<2, kIntegers> {
  template <class T>
  static T of(T a, T distance) {
    if (std::make_signed_t<T>(distance) < 0) return T(-1);
    return Wide<T>(distance) < kBits<T> ? T(a >> distance) : T(a >> (kBits<T> - 1) >> 1);
  }
};

struct ShiftRightRound : Function<2, kInt16 | kInt32> {
  template <class T>
  static T of(T a, T distance) {
    return T((2 * int64_t(a) + (int64_t(1) << distance)) >> (distance + 1));
  }
};

using Adds = Add;
using Subs = Sub;
using Muls = Mul;
using Divs = Div;
using Maxs = Max;
using Mins = Min;
using Ands = And;
using Ors = Or;
using Log = Ln;
using LeakyRelu = Prelu;
using ShiftLefts = ShiftLeft;
using ShiftRights = ShiftRight;

}  // namespace pyacl::simd::element
