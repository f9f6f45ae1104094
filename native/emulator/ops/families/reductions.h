// The rules of the operators that reduce any axes to one value.
#pragma once

#include "device/chip.h"
#include "ops/families/reduction_work.h"
#include "ops/framework/executor.h"

namespace emu {

std::unique_ptr<OperatorPlan> plan_sum(const Chip& chip, const Argument& self,
                                       const aclIntArray* dims, bool keepdim, aclDataType dtype,
                                       const Argument& out);
std::unique_ptr<OperatorPlan> plan_mean(const Chip& chip, const Argument& self,
                                        const aclIntArray* dims, bool keepdim, aclDataType dtype,
                                        const Argument& out);
// The maximum or the minimum.
std::unique_ptr<OperatorPlan> plan_limit(const Chip& chip, const Argument& self,
                                         const aclIntArray* dims, bool keepdim, const Argument& out,
                                         Reduction which);

}  // namespace emu
