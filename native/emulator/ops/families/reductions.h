// The rules of the operators that reduce any axes to one value.
#pragma once

#include "device/chip.h"
#include "ops/families/reduction_work.h"
#include "ops/framework/executor.h"

namespace emu {

// No dims stand for all axes.
struct ReducedAxes {
  ReducedAxes(const Argument& self, const aclIntArray* dims, bool keepdim);
  ReducedAxes(const Argument& self, const Dims& dims, bool keepdim);

  Dims named;
  bool keepdim;
  std::vector<bool> is_reduced;
  Dims shape;  // Of the result.
};

// The input is cast to `dtype` first. The caller has checked the dtypes.
Plan plan_reduction(const Chip& chip, const Argument& self, const ReducedAxes& axes,
                    aclDataType dtype, const Argument& out, Reduction which);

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
Plan plan_limit_over(const Chip& chip, const Argument& self, const ReducedAxes& axes,
                     const Argument& out, Reduction which);

}  // namespace emu
