// The rules of aclnnArgsort and aclnnTopk.
#pragma once

#include "device/chip.h"
#include "ops/framework/executor.h"

namespace emu {

std::unique_ptr<OperatorPlan> plan_argsort(const Chip& chip, const Argument& self, int64_t dim,
                                           bool descending, const Argument& out);
std::unique_ptr<OperatorPlan> plan_topk(const Chip& chip, const Argument& self, int64_t k,
                                        int64_t dim, bool largest, bool sorted,
                                        const Argument& values, const Argument& indices);

}  // namespace emu
