#include "ops/families/arithmetic_loops.h"

#include "ops/families/binary.h"
#include "ops/framework/vectors.h"

namespace emu {
namespace {

// Integers wrap, as on a device, so their sign does not matter.
template <class T>
using Unsigned =
    typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>, std::decay<T>>::type;

struct Product {
  template <class T>
  static T of(T a, T b) {
    if constexpr (std::is_same_v<T, Bool>) {
      return Bool((a != T{}) & (b != T{}));
    } else if constexpr (std::is_integral_v<T>) {
      return T(1u * a * b);
    } else if constexpr (kKind<T> == Kind::kComplex) {
      // The library's product is slow, since it tries to rescue infinities.
      return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
    } else {
      return a * b;
    }
  }

  template <class T>
  static constexpr Arithmetic kLoop = map_two<T, T, of<T>>;
};

struct Quotient {
  template <class T>
  static T of(T a, T b) {
    return a / b;
  }

  template <class T>
  static constexpr Arithmetic kLoop = map_two<T, T, of<T>>;
};

struct ScaledSum {
  template <class T>
  static void run(const void* const* inputs, void* const* outputs, const Numbers& numbers,
                  int64_t count) {
    const T *a = static_cast<const T*>(inputs[0]), *b = static_cast<const T*>(inputs[1]);
    T* out = static_cast<T*>(outputs[0]);
    const T alpha = numbers[0].as<T>();
    if constexpr (std::is_same_v<T, Bool>) {
      for (int64_t i = 0; i < count; ++i)
        out[i] = Bool((a[i] != T{}) | (Product::of(alpha, b[i]) != T{}));
    } else if (alpha == T(1)) {  // A complex factor would turn an infinite part into NaN.
      for (int64_t i = 0; i < count; ++i) out[i] = a[i] + b[i];
    } else if (alpha == T(-1)) {
      for (int64_t i = 0; i < count; ++i) out[i] = a[i] - b[i];
    } else {
      for (int64_t i = 0; i < count; ++i) out[i] = a[i] + Product::of(alpha, b[i]);
    }
  }

  template <class T>
  static constexpr Arithmetic kLoop = run<T>;
};

template <class Function, class T>
Arithmetic loop_for() {
  if constexpr (kIsNarrow<T>) {
    return kNarrowLoop<T, loop_for<Function, float>, true>;
  } else if constexpr (std::is_same_v<Function, Quotient> && kKind<T> < Kind::kFloat) {
    return nullptr;
  } else if constexpr (kKind<T> == Kind::kComplex) {
    return Function::template kLoop<T>;
  } else {
    return vectorised<Function::template kLoop<Unsigned<T>>>();
  }
}

template <class Function>
Arithmetic loop_of(aclDataType dtype) {
  return with_type(dtype, [](auto value) { return loop_for<Function, decltype(value)>(); });
}

}  // namespace

Arithmetic scaled_sum_loop(aclDataType dtype) { return loop_of<ScaledSum>(dtype); }
Arithmetic product_loop(aclDataType dtype) { return loop_of<Product>(dtype); }
Arithmetic quotient_loop(aclDataType dtype) { return loop_of<Quotient>(dtype); }

}  // namespace emu
