#include "simd/elementwise/apply.h"

#include <algorithm>
#include <cmath>

namespace pyacl::simd {
namespace {

template <Operands operands, class T, class Function>
void map(const Operation& operation, size_t count, Function function) {
  T* dst = static_cast<T*>(operation.dst);
  [[maybe_unused]] const T* a = static_cast<const T*>(operation.a);
  if constexpr (operands == Operands::kUnary) {
    for (size_t i = 0; i < count; ++i) dst[i] = T(function(a[i]));
  } else if constexpr (operands == Operands::kBinary) {
    const T* b = static_cast<const T*>(operation.b);
    for (size_t i = 0; i < count; ++i) dst[i] = T(function(a[i], b[i]));
  } else if constexpr (operands == Operands::kWithScalar) {
    const T scalar = *static_cast<const T*>(operation.scalar);
    for (size_t i = 0; i < count; ++i) dst[i] = T(function(a[i], scalar));
  } else {
    static_assert(operands == Operands::kFill, "this kind of operands needs a loop");
    std::fill_n(dst, count, T(function(*static_cast<const T*>(operation.scalar))));
  }
}

template <class Row>
void apply_as(const Operation& operation, [[maybe_unused]] size_t count) {
  using T = typename Row::Element;
  using Function = typename Row::ElementFunction;
  constexpr Operands kOperands = Row::kOperands;
  if constexpr (std::is_base_of_v<element::Flushing, Function>) {
    const float smallest_normal = std::is_same_v<T, half> ? 0x1p-14f : 0x1p-126f;
    const float limit = this_block().arch == 3510 ? smallest_normal : 0;
    const auto flush = [=](float x) { return std::fabs(x) < limit ? std::copysign(0.0f, x) : x; };
    map<kOperands, T>(operation, count,
                      [=](auto... x) { return flush(T(Function::of(flush(x)...))); });
  } else {
    map<kOperands, T>(operation, count, [](auto... x) { return Function::of(x...); });
  }
}

}  // namespace

void apply(const Operation& operation, size_t count) {
  with_instance(operation.op, operation.type,
                [&](auto row) { apply_as<decltype(row)>(operation, count); });
}

}  // namespace pyacl::simd
