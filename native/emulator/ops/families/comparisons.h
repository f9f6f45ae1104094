// The six comparisons, of two tensors or of a tensor and a scalar.
#pragma once

#include "device/chip.h"
#include "ops/framework/executor.h"

namespace emu {

enum class Comparison { kEq, kNe, kLt, kLe, kGt, kGe };

std::unique_ptr<OperatorPlan> plan_comparison(const Chip& chip, const Argument& self,
                                              const Argument& other, const Argument& out,
                                              Comparison which);
std::unique_ptr<OperatorPlan> plan_scalar_comparison(const Chip& chip, const Argument& self,
                                                     const aclScalar* other, const Argument& out,
                                                     Comparison which);

}  // namespace emu
