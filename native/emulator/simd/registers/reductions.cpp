// Reducing a register, each of its blocks or each pair of lanes, and counting its values.
#include <limits>

#include "pyacl/simd/instructions.h"
#include "simd/elements.h"
#include "simd/registers/lanes.h"

namespace pyacl::simd {
namespace {

// Adds neighbours, and then neighbouring sums, rounding each to the result's type.
template <class T>
void sum_groups(void* out, const Elements& src, uint32_t count, uint32_t group, uint32_t lane_bytes,
                const MaskBits& mask) {
  // Unsigned, so that they wrap.
  using Integer = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  using Sum = std::conditional_t<std::is_integral_v<T>, Integer, T>;
  Sum sums[kVectorBytes / 2];
  for (uint32_t i = 0; i < count; ++i) sums[i] = mask[i * lane_bytes] ? Sum(src.at<T>(i)) : Sum(0);
  for (; group > 1; group /= 2) {
    count /= 2;
    for (uint32_t i = 0; i < count; ++i) sums[i] = sums[2 * i] + sums[2 * i + 1];
  }
  std::memcpy(out, sums, count * sizeof(Sum));
}

// Whether `value` replaces the extreme so far. The first NaN wins, and +0 is greater than -0.
template <class T>
bool replaces(T value, T best, bool is_max) {
  if constexpr (std::is_integral_v<T>) {
    return is_max ? value > best : value < best;
  } else {
    const float a = value, b = best;
    if (a == b) return __builtin_signbit(is_max ? b : a) && !__builtin_signbit(is_max ? a : b);
    return b == b && !(is_max ? a < b : a > b);
  }
}

// The extreme of each group. That of a whole register is followed by its index.
template <class T>
void find_extremes(uint8_t* out, const Elements& src, uint32_t count, uint32_t group,
                   uint32_t lane_bytes, const MaskBits& mask, bool is_max) {
  T neutral;
  if constexpr (std::is_integral_v<T>) {
    neutral = is_max ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
  } else {
    neutral = T(is_max ? -__builtin_inff() : __builtin_inff());
  }
  for (uint32_t first = 0; first < count; first += group, out += sizeof(T)) {
    T best = neutral;
    uint32_t index = 0;
    for (uint32_t i = first; i < first + group; ++i) {
      if (!mask[i * lane_bytes] || !replaces(src.at<T>(i), best, is_max)) continue;
      best = src.at<T>(i);
      index = i;
    }
    std::memcpy(out, &best, sizeof best);
    if (group == count) out[sizeof best] = index;
  }
}

}  // namespace

void reduce_lanes(Op op, RegisterOperand dst, RegisterOperand src, const MaskBits& mask) {
  announce(op, src, mask);
  const bool is_max = op == Op::kMaxOfLanes || op == Op::kMaxOfBlocks;
  const bool is_sum = op == Op::kSumOfLanes || op == Op::kSumOfBlocks || op == Op::kSumOfPairs;
  const bool is_whole = op == Op::kSumOfLanes || op == Op::kMaxOfLanes || op == Op::kMinOfLanes;
  const uint32_t count = src.count(), lane = src.lane_bytes();
  const uint32_t group = is_whole ? count : op == Op::kSumOfPairs ? 2 : kBlockBytes / src.size;

  const Elements elements(src);
  alignas(8) uint8_t values[kMostRegisterBytes] = {};
  with_type<instruction(Op::kMaxOfLanes).types()>(src.type, [&](auto zero) {
    using T = decltype(zero);
    if (is_sum) return sum_groups<T>(values, elements, count, group, lane, mask);
    find_extremes<T>(values, elements, count, group, lane, mask, is_max);
  });
  RegisterResult result;
  result.set_elements(dst, values);

  const uint32_t bytes = dst.lane_bytes() * (is_whole && !is_sum ? 2 : 1);
  for (uint32_t i = 0; is_observed() && i < count; ++i) {
    if (!mask[i * lane]) continue;
    for (uint32_t to = 0; to < dst.bytes(); to += kVectorBytes) {
      for (uint32_t k = 0; k < src.registers; ++k) {
        result.depends(to + i / group * bytes, bytes, register_of(src, k), i * lane, lane);
      }
    }
  }
  result.write(dst);
}

void add_to_histogram(Op op, RegisterOperand dst, RegisterOperand src, const MaskBits& mask,
                      bool upper) {
  constexpr uint32_t kBins = kVectorBytes / sizeof(uint16_t);
  announce(op, src, mask);
  RegisterResult result;
  uint16_t counts[2 * kBins] = {};
  for (uint32_t i = 0; i < kVectorBytes; ++i) {
    if (!mask[i]) continue;
    ++counts[register_of(src, 0)[i]];
    result.depends(0, kVectorBytes, src.lanes, i, 1);
  }
  if (op == Op::kCumulativeHistogram) {
    for (uint32_t value = 1; value < 2 * kBins; ++value) counts[value] += counts[value - 1];
  }
  uint16_t* bins = counts + upper * kBins;
  const Elements before(dst);
  for (uint32_t i = 0; i < kBins; ++i) bins[i] += before.at<uint16_t>(i);
  result.set_elements(dst, bins);
  result.depends_by_lane(dst, dst, kAllLanes);
  result.write(dst);
}

}  // namespace pyacl::simd
