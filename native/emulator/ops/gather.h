// Stage one of the gather family: its rules, its workspace, and what an index may be on each chip.
#pragma once

#include "device/chip.h"
#include "ops/executor.h"

namespace emu {

struct GatherOperands {
  const Chip& chip;
  const Argument& self;
  const Argument& index;
  const Argument& out;
};

// In gather.cpp: one element for each index.
std::unique_ptr<OperatorPlan> plan_gather(const GatherOperands& given, int64_t dim);
std::unique_ptr<OperatorPlan> plan_take(const GatherOperands& given);

// In gather_slices.cpp: a whole slice for each index.
std::unique_ptr<OperatorPlan> plan_gather_v2(const GatherOperands& given, int64_t dim);
std::unique_ptr<OperatorPlan> plan_gather_v3(const GatherOperands& given, int64_t dim,
                                             int64_t batch_dims, int64_t mode);
std::unique_ptr<OperatorPlan> plan_index_select(const GatherOperands& given, int64_t dim);
std::unique_ptr<OperatorPlan> plan_embedding(const GatherOperands& given);
std::unique_ptr<OperatorPlan> plan_gather_nd(const GatherOperands& given, bool wraps_negative);

}  // namespace emu
