#include "simd/elements.h"

#include <algorithm>
#include <cmath>

namespace pyacl::simd {
namespace {

// Integers wrap, and the 16-bit floats are computed in float and rounded once.
template <class T>
using Wide = std::conditional_t<std::is_integral_v<T>,
                                std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>, float>;

// Without a second source, `function` sees the scalar or a zero.
template <class T, class Function>
void map(const Operation& operation, size_t count, Function function) {
  T* dst = static_cast<T*>(operation.dst);
  const T* a = static_cast<const T*>(operation.a);
  if (const T* b = static_cast<const T*>(operation.b)) {
    for (size_t i = 0; i < count; ++i) dst[i] = T(function(a[i], b[i]));
  } else {
    const T scalar = operation.scalar ? *static_cast<const T*>(operation.scalar) : T{};
    for (size_t i = 0; i < count; ++i) dst[i] = T(function(a[i], scalar));
  }
}

// dav-3510 flushes subnormal inputs and results of these functions to zero.
template <class T, class Function>
void map_flushing(const Operation& operation, size_t count, Function function) {
  const float smallest_normal = std::is_same_v<T, half> ? 0x1p-14f : 0x1p-126f;
  const float limit = this_block().arch == 3510 ? smallest_normal : 0;
  const auto flush = [=](float x) { return std::fabs(x) < limit ? std::copysign(0.0f, x) : x; };
  map<T>(operation, count, [=](T a, T b) { return flush(T(function(flush(a), flush(b)))); });
}

template <class T>
void apply_function(const Operation& operation, size_t count) {
  const auto each = [&](auto function) { map_flushing<T>(operation, count, function); };
  switch (operation.op) {
    case Op::kDiv:
      return each([](float a, float b) { return a / b; });
    case Op::kExp:
      return each([](float a, float) { return std::exp(a); });
    case Op::kLn:
      return each([](float a, float) { return std::log(a); });
    case Op::kSqrt:
      return each([](float a, float) { return std::sqrt(a); });
    case Op::kRsqrt:
      return each([](float a, float) { return 1 / std::sqrt(a); });
    default:
      return each([](float a, float) { return 1 / a; });
  }
}

template <class T>
void apply_as(const Operation& operation, size_t count) {
  using W = Wide<T>;
  const auto each = [&](auto function) { map<T>(operation, count, function); };
  switch (operation.op) {
    case Op::kAdd:
      return each([](T a, T b) { return W(a) + W(b); });
    case Op::kSub:
      return each([](T a, T b) { return W(a) - W(b); });
    case Op::kMul:
      return each([](T a, T b) { return W(a) * W(b); });
    // A NaN on either side is the result.
    case Op::kRelu:
    case Op::kMax:
      return each([](T a, T b) { return a > b || a != a ? a : b; });
    case Op::kMin:
      return each([](T a, T b) { return a < b || a != a ? a : b; });
    case Op::kAbs:
      return each([](T a, T zero) {
        if constexpr (std::is_integral_v<T>) {
          return a < zero ? -W(a) : W(a);
        } else {
          return std::fabs(W(a));
        }
      });
    case Op::kDuplicate:
      std::fill_n(static_cast<T*>(operation.dst), count, *static_cast<const T*>(operation.scalar));
      return;
    default:
      if constexpr ((type_of<T>() & (kHalf | kFloat)) != 0) apply_function<T>(operation, count);
  }
}

}  // namespace

void apply(const Operation& operation, size_t count) {
  with_type(operation.type, [&](auto element) { apply_as<decltype(element)>(operation, count); });
}

}  // namespace pyacl::simd
