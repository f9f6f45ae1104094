// The rules that aclnnMaxDim, aclnnMinDim, aclnnArgMax and aclnnArgMin share.
#pragma once

#include "device/chip.h"
#include "ops/families/extremes_kernels.h"
#include "ops/framework/executor.h"

namespace emu {

std::unique_ptr<OperatorPlan> plan_extreme(const Chip& chip, const Argument& self, int64_t dim,
                                           bool keepdim, const Argument& out,
                                           const Argument& indices, Extreme which);
std::unique_ptr<OperatorPlan> plan_arg_extreme(const Chip& chip, const Argument& self, int64_t dim,
                                               bool keepdim, const Argument& out, Extreme which);

}  // namespace emu
