// Runs a scatter in tasks. Each element of the target belongs to one task, which applies its
// updates in the order of the index, so repeated indices give one result on any number of threads.
#pragma once

#include "ops/framework/loops.h"
#include "ops/framework/promotion.h"

namespace emu {

// In the order of aclnnScatter's `reduce`.
enum class Update { kStore, kAdd, kMultiply };

// In its loops, `self` moves in the source and `out` in the target. Along the axis, the target
// goes by the index's values.
struct ScatterProblem {
  Nest lanes;
  Loop axis;
  int64_t axis_size = 0;  // In the target.
  size_t axis_number = 0;
  aclDataType dtype = ACL_FLOAT;
  Update update = Update::kStore;
  Number alpha{1, 1};
  Layout index;
};

std::unique_ptr<Work> new_scatter_work(const char* name,
                                       std::shared_ptr<const ScatterProblem> problem,
                                       const std::byte* source, const std::byte* index,
                                       std::byte* target);

}  // namespace emu
