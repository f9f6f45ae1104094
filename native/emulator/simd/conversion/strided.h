// What conversions, comparisons and selection share to walk over their operands in UB.
#pragma once

#include "pyacl/simd/runtime/extent.h"
#include "simd/elementwise/overlap.h"

namespace pyacl::simd {

// A count is taken as so many repeats, whose operands are contiguous and fill all 8 blocks.
inline RepeatPlan plan_extent(Extent extent, size_t lanes, const char* api) {
  if (!extent.repeats) return plan_counted(extent.count, lanes, api);
  return plan_repeats(extent.repeats->mask, extent.repeats->times, lanes, api);
}

inline Strides strides_in(Extent extent, Strides Repeats::* operand) {
  return extent.repeats ? extent.repeats->*operand : Strides{1, 8};
}

// Announces `bytes` bytes at `offset` in the operand that begins at `start`, and returns them.
inline uint8_t* use_piece_at(Access kind, const void* start, size_t offset, size_t bytes,
                             const char* api) {
  uint8_t* piece = static_cast<uint8_t*>(const_cast<void*>(start)) + offset;
  use_piece(kind, start, piece, bytes, api);
  return piece;
}

inline void check_overlap(const char* api, Op op, const RepeatPlan& plan, const StridedOperand& dst,
                          const StridedOperand& src) {
  check_overlap({api, op, kOther, nullptr, nullptr, nullptr, nullptr}, plan, dst, src, false);
}

}  // namespace pyacl::simd
