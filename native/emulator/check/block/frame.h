// The frames through which the checker finds the user's line.
#pragma once

#include "check/region.h"

namespace emu::check {

// Both CPUs keep these two words where a frame pointer points.
struct Frame {
  static constexpr ptrdiff_t kLargest = 1 << 20;

  const Frame* caller() const {
    const ptrdiff_t step = number_of(outer) - number_of(this);
    return step > 0 && step < kLargest && step % 8 == 0 ? outer : nullptr;
  }
  // AArch64 may sign it, in the bits that no address has.
  const void* return_address() const { return reinterpret_cast<const void*>(link << 16 >> 16); }

  const Frame* outer;
  uintptr_t link;
};

}  // namespace emu::check
