// Sums, products and extremes of any element type, in the order and with the rounding of the
// device. Elements are widened to float, int64_t or uint64_t first.
#pragma once

#include <algorithm>
#include <limits>

#include "pyacl/simd/runtime/control.h"
#include "simd/reorder/common.h"

namespace pyacl::simd {

enum class Fold : uint8_t { kSum, kMax, kMin, kProduct };

template <class Function>
void with_wide_type(Type type, Function function) {
  if (type & kSigned) return function(int64_t{});
  if (type & kUnsigned) return function(uint64_t{});
  function(float{});
}

template <class W>
constexpr int kWidenedTo = std::is_same_v<W, float> ? kFloats | kBFloat16
                           : std::is_signed_v<W>    ? kSigned
                                                    : kUnsigned;

template <class W>
void load_wide(Type type, const void* from, size_t count, W* to) {
  with_type<kWidenedTo<W>>(type, [&](auto zero) {
    for (size_t i = 0; i < count; ++i) to[i] = W(static_cast<const decltype(zero)*>(from)[i]);
  });
}

template <class W>
void store_wide(Type type, W value, void* to) {
  with_type<kWidenedTo<W>>(type, [&](auto zero) {
    const auto element = static_cast<decltype(zero)>(value);
    std::memcpy(to, &element, sizeof element);
  });
}

template <class W>
class Accumulator {
 public:
  // Each step is rounded to `type`. Groups are combined as a tree, unless `is_in_order`.
  Accumulator(Fold fold, Type type, bool is_in_order = false)
      : fold_(fold),
        is_half_(type == kHalf),
        saturates_(is_half_ && !control_bits(kKeepsInfinities, kKeepsInfinities)),
        is_in_order_(is_in_order) {}

  void clear() { groups_ = depth_ = 0; }
  bool is_empty() const { return !groups_; }
  bool is_extreme() const { return fold_ == Fold::kMax || fold_ == Fold::kMin; }

  W combine(W a, W b) const {
    if (is_extreme()) return beats(b, a) ? b : a;
    if constexpr (std::is_integral_v<W>) {
      return W(uint64_t(a) + uint64_t(b));
    } else {
      return rounded(fold_ == Fold::kSum ? a + b : a * b);
    }
  }

  // Adds a group, whose first value has that position, and overwrites it.
  void add(W* values, size_t count, size_t position = 0) {
    if (is_extreme()) return add_candidates(values, count, position);
    // Neighbours are combined first, level by level.
    for (; count > 1; count = (count + 1) / 2) {
      for (size_t i = 0; i < count / 2; ++i) values[i] = combine(values[2 * i], values[2 * i + 1]);
      if (count % 2) values[count / 2] = values[count - 1];
    }
    W value = values[0];
    for (size_t carries = groups_++; depth_ && (is_in_order_ || carries % 2); carries /= 2) {
      value = combine(partial_[--depth_], value);
    }
    partial_[depth_++] = value;
  }

  // Without values, 0 or an infinity.
  W value() const {
    constexpr W kInfinity = std::numeric_limits<W>::infinity();
    if (is_empty()) return fold_ == Fold::kMax ? -kInfinity : fold_ == Fold::kMin ? kInfinity : 0;
    W total = partial_[depth_ - 1];
    for (size_t level = depth_ - 1; level-- > 0;) total = combine(partial_[level], total);
    return rounded(total);
  }

  // Of the first NaN, or else of the first extreme.
  size_t position() const { return position_; }

 private:
  bool beats(W value, W best) const {
    return best == best && !(fold_ == Fold::kMax ? value <= best : value >= best);
  }

  W rounded(W value) const {
    if constexpr (std::is_integral_v<W>) {
      return value;
    } else {
      if (!is_half_) return value;
      if (saturates_) value = value == value ? std::clamp(value, -65504.0f, 65504.0f) : 0;
      return half(value);
    }
  }

  void add_candidates(const W* values, size_t count, size_t position) {
    if (!groups_++) partial_[0] = values[0], position_ = position, depth_ = 1;
    // Most groups hold nothing better, which a loop that vectorises finds out.
    const W best = partial_[0];
    int has_better = 0;
    for (size_t i = 0; i < count; ++i) has_better |= beats(values[i], best);
    for (size_t i = 0; has_better && i < count; ++i) {
      if (beats(values[i], partial_[0])) partial_[0] = values[i], position_ = position + i;
    }
  }

  const Fold fold_;
  const bool is_half_, saturates_, is_in_order_;
  size_t groups_ = 0, depth_ = 0, position_ = 0;
  W partial_[33] = {};  // The totals of whole subtrees, the largest first.
};

}  // namespace pyacl::simd
