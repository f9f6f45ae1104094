// Finds the first elements of each lane in sorted order. NaN is the largest value, and of equal
// ones the earlier comes first.
#pragma once

#include "ops/framework/loops.h"

namespace emu {

// In its loops, `index` moves in the values that are written, and `out` in the positions.
struct SortProblem {
  Nest lanes;
  Loop axis;
  int64_t count;  // Of the results in each lane.
  aclDataType dtype;
  bool descending;
};

struct SortTensors {
  const std::byte* self;
  std::byte* values;  // May be null.
  std::byte* positions;
  std::byte* scratch;
};

uint64_t scratch_bytes(const SortProblem& problem);
std::unique_ptr<Work> new_sort_work(const char* name, const SortProblem& problem,
                                    SortTensors tensors);

}  // namespace emu
