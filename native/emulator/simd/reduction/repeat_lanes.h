// What the reductions of the basic API share: the lanes of a repeat, and the special registers.
#pragma once

#include "pyacl/simd/runtime/reduction.h"
#include "simd/reduction/accumulator.h"

namespace pyacl::simd {

constexpr size_t kMostLanes = kVectorBytes / 2;
constexpr uint16_t kDenseStride = kVectorBytes / kBlockBytes;

// A type of kOther means that the register holds nothing of use.
struct SpecialRegisters {
  Type extremum_type, sum_type;
  Extremum extremum;
  uint32_t sum;
};

template <class W>
uint32_t register_bits(Type type, W value) {
  uint64_t bits = 0;
  store_wide(type, value, &bits);
  return uint32_t(bits);
}

inline Fold fold_of(Op op) {
  if (op == Op::kReduceMax || op == Op::kRepeatReduceMax || op == Op::kBlockReduceMax) {
    return Fold::kMax;
  }
  const bool is_min =
      op == Op::kReduceMin || op == Op::kRepeatReduceMin || op == Op::kBlockReduceMin;
  return is_min ? Fold::kMin : Fold::kSum;
}

// Lanes that are not enabled give 0.
template <class W>
void load_lanes(const UbCall& call, const StridedOperand& src, size_t repeat,
                const EnabledLanes& enabled, W* values) {
  alignas(8) uint8_t bytes[kVectorBytes] = {};
  load_repeat(bytes, src, repeat, enabled, call.api);
  load_wide(call.type, bytes, kVectorBytes / src.size, values);
}

// Calls visit(first, count) for each run of enabled lanes from `begin` to `end`, cut at multiples
// of `group`.
template <class Visit>
void for_each_run_in(const EnabledLanes& enabled, size_t begin, size_t end, size_t group,
                     Visit visit) {
  for (size_t lane = enabled.find(begin, true); lane < end;) {
    const size_t stop = std::min({end, enabled.find(lane, false), (lane / group + 1) * group});
    visit(lane, stop - lane);
    lane = stop < end ? enabled.find(stop, true) : end;
  }
}

// Adds the lanes from `begin` to `end` as one group. Lane 0 has that position.
template <class W>
void add_lanes(Accumulator<W>& total, W* values, const EnabledLanes& enabled, size_t begin,
               size_t end, size_t position) {
  if (!total.is_extreme()) return total.add(values + begin, end - begin);
  for_each_run_in(enabled, begin, end, kVectorBytes, [&](size_t first, size_t count) {
    total.add(values + first, count, position + first);
  });
}

// Tells observers that `dst` depends on those lanes, and on nothing else if it `is_new`.
inline void derive_from_lanes(Range dst, bool is_new, const StridedOperand& src, size_t repeat,
                              const EnabledLanes& enabled, size_t begin, size_t end) {
  if (!is_observed()) return;
  for_each_run_in(enabled, begin, end, src.group(), [&](size_t first, size_t count) {
    const Range piece{src.at(repeat, first), count * src.size};
    is_new ? notify(&Observer::on_derived, dst, piece, Range{})
           : notify(&Observer::on_also_derived, dst, piece);
    is_new = false;
  });
  if (is_new) notify(&Observer::on_filled, dst.start, dst.bytes, true);
}

}  // namespace pyacl::simd
