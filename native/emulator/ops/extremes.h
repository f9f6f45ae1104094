// Stage one of aclnnMaxDim and aclnnMinDim.
#pragma once

#include "device/chip.h"
#include "ops/executor.h"
#include "ops/extremes_kernels.h"

namespace emu {

std::unique_ptr<OperatorPlan> plan_extreme(const Chip& chip, Extreme which, const Argument& self,
                                           int64_t dim, bool keepdim, const Argument& out,
                                           const Argument& indices);

}  // namespace emu
