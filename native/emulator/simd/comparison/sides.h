// The sources of a comparison or selection on UB, one repeat at a time.
#pragma once

#include "simd/comparison/lane_bits.h"
#include "simd/conversion/strided.h"
#include "simd/elements.h"

namespace pyacl::simd {

class SideReader {
 public:
  // Checks the operand, and reads it at once if it is a scalar.
  SideReader(const Sides& sides, const Side& side, Strides strides)
      : operand{side.kind == Side::kTensor ? side.start : nullptr, size_of(sides.type), strides},
        api_(sides.api) {
    if (side.kind == Side::kTensor) {
      require_aligned(side.start, api_, "source");
      return;
    }
    if (side.kind == Side::kElementInUb) {
      element_ = use_piece_at(Access::kRead, side.start, 0, operand.size, api_);
    }
    broadcast_element(values, sizeof values, element_ ? element_ : &side.scalar, operand.size);
  }

  void load(size_t repeat, const EnabledLanes& lanes) {
    if (operand.start) load_repeat(values, operand, repeat, lanes, api_);
  }
  void require_scalar_outside(const void* dst, size_t bytes) const {
    if (!overlap(dst, bytes, element_, operand.size)) return;
    fault("%s: the scalar, at UB offset %td, lies in the destination. Copy it elsewhere first",
          api_, ub_offset(element_));
  }
  // Where a lane's value lies in UB, if it does.
  const void* origin(size_t repeat, size_t lane) const {
    return element_ ? element_ : operand.at(repeat, lane);
  }

  const StridedOperand operand;  // Without a start for a scalar.
  alignas(8) uint8_t values[kVectorBytes] = {};

 private:
  const char* api_;
  const void* element_ = nullptr;
};

// The compare mask register.
struct CmpMask {
  uint8_t bytes[16] = {};
  bool is_set = false;
};

// Faults if nothing has set it.
const CmpMask& read_cmp_mask(const char* api);

}  // namespace pyacl::simd
