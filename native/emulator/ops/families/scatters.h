// The rules of the operators that write where an index points.
#pragma once

#include "device/chip.h"
#include "ops/framework/executor.h"

namespace emu {

std::unique_ptr<OperatorPlan> plan_scatter(const Chip& chip, const Argument& self, int64_t dim,
                                           const Argument& index, const Argument& src,
                                           int64_t reduce, const Argument& out);
std::unique_ptr<OperatorPlan> plan_scatter_value(const Chip& chip, const Argument& self,
                                                 int64_t dim, const Argument& index,
                                                 const aclScalar* value, int64_t reduce,
                                                 const Argument& out);
std::unique_ptr<OperatorPlan> plan_index_add(const Chip& chip, const Argument& self, int64_t dim,
                                             const Argument& index, const Argument& source,
                                             const aclScalar* alpha, const Argument& out);
std::unique_ptr<OperatorPlan> plan_index_copy(const Chip& chip, const Argument& self, int64_t dim,
                                              const Argument& index, const Argument& source,
                                              const Argument& out);

}  // namespace emu
