// Stage one of aclnnAbs and aclnnAdd.
#pragma once

#include "device/chip.h"
#include "ops/executor.h"

namespace emu {

std::unique_ptr<OperatorPlan> plan_abs(const Chip& chip, const Argument& self, const Argument& out);
std::unique_ptr<OperatorPlan> plan_add(const Chip& chip, const Argument& self,
                                       const Argument& other, const Descriptor<aclScalar>& alpha,
                                       const Argument& out);

}  // namespace emu
