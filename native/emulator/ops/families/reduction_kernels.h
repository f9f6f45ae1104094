// The inner loops of sums, maxima and minima.
#pragma once

#include "ops/families/reduction_work.h"

namespace emu {

// They read dense runs of `input`, and keep running values of `total`.
struct ReductionKernels {
  aclDataType input;
  aclDataType total;
  void (*start)(void* totals, int64_t count);
  // Takes each value into a total of its own.
  void (*combine)(const void* values, int64_t count, void* totals);
  // Takes all values into one total.
  void (*fold)(const void* values, int64_t count, void* total);
  // As `combine`, for values that are totals.
  void (*merge)(const void* values, int64_t count, void* totals);
  void (*divide)(void* totals, int64_t count, int64_t length);
};

// For elements that are stored as `self`, and count as `dtype`.
ReductionKernels reduction_kernels(Reduction which, aclDataType self, aclDataType dtype);

}  // namespace emu
