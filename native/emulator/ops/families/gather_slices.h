// What the gathers share that take a whole slice for each index.
#pragma once

#include "ops/families/gather_plan.h"

namespace emu {

// Which axes make up the result: self[:first] + index[batch:picks] + self[end:].
struct Slices {
  size_t first;
  size_t end;
  size_t picks;
  size_t batch = 0;
};

// Here a 0-d index counts as one of shape [1].
Slices along(const GatherOperands& given, size_t axis);
Dims result_shape(const GatherOperands& given, const Slices& slices);

void check_operands(const GatherOperands& given);
bool has_work(const GatherOperands& given);
// The shape of out must have been checked.
GatherProblem& start_slices(GatherPlan& plan, const GatherOperands& given, const Slices& slices);

}  // namespace emu
