// The rules of the four basic operations, on two tensors or on a tensor and a scalar.
#pragma once

#include "device/chip.h"
#include "ops/framework/executor.h"

namespace emu {

enum class Operation { kAdd, kSub, kRsub, kMul, kDiv };

// For the operations that have none.
constexpr const aclScalar* kNoAlpha = nullptr;

std::unique_ptr<OperatorPlan> plan_arithmetic(const Chip& chip, const Argument& self,
                                              const Argument& other, const aclScalar* alpha,
                                              const Argument& out, Operation operation);
std::unique_ptr<OperatorPlan> plan_scalar_arithmetic(const Chip& chip, const Argument& self,
                                                     const aclScalar* other, const aclScalar* alpha,
                                                     const Argument& out, Operation operation);

}  // namespace emu
