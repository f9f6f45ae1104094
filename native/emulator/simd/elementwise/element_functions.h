// What each vector instruction does to one element: a struct for each row of the table in
// pyacl/simd/table/elementwise.h. Its `of` is used only with the row's types, and its result is
// converted to the element type.
#pragma once

#include <cmath>

#include "pyacl/simd/types.h"

namespace pyacl::simd::element {

// Integers wrap, and the 16-bit floats are computed in float and rounded once.
template <class T>
using Wide = std::conditional_t<std::is_integral_v<T>,
                                std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>, float>;

// The base of those whose subnormal inputs and results dav-3510 flushes to zero.
struct Flushing {};

struct Add {
  template <class T>
  static auto of(T a, T b) {
    return Wide<T>(a) + Wide<T>(b);
  }
};

struct Sub {
  template <class T>
  static auto of(T a, T b) {
    return Wide<T>(a) - Wide<T>(b);
  }
};

struct Mul {
  template <class T>
  static auto of(T a, T b) {
    return Wide<T>(a) * Wide<T>(b);
  }
};

struct Div : Flushing {
  static float of(float a, float b) { return a / b; }
};

// In these two, a NaN on either side is the result.
struct Max {
  template <class T>
  static T of(T a, T b) {
    return a > b || a != a ? a : b;
  }
};

struct Min {
  template <class T>
  static T of(T a, T b) {
    return a < b || a != a ? a : b;
  }
};

using Adds = Add;
using Muls = Mul;
using Maxs = Max;
using Mins = Min;

struct Abs {
  template <class T>
  static auto of(T a) {
    if constexpr (std::is_integral_v<T>) {
      return a < 0 ? -Wide<T>(a) : Wide<T>(a);
    } else {
      return std::fabs(Wide<T>(a));
    }
  }
};

struct Relu {
  template <class T>
  static T of(T a) {
    return Max::of(a, T{});
  }
};

struct Exp : Flushing {
  static float of(float a) { return std::exp(a); }
};

struct Ln : Flushing {
  static float of(float a) { return std::log(a); }
};

struct Sqrt : Flushing {
  static float of(float a) { return std::sqrt(a); }
};

struct Rsqrt : Flushing {
  static float of(float a) { return 1 / std::sqrt(a); }
};

struct Reciprocal : Flushing {
  static float of(float a) { return 1 / a; }
};

struct Not {
  template <class T>
  static T of(T a) {
    if constexpr (std::is_integral_v<T>) {
      return T(~a);
    } else {
      using Bits = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
      return narrow::bit_cast<T>(Bits(~narrow::bit_cast<Bits>(a)));
    }
  }
};

struct Duplicate {
  template <class T>
  static T of(T scalar) {
    return scalar;
  }
};

}  // namespace pyacl::simd::element
