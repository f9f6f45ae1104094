// The largest and the smallest of all elements, and both at once along any axes.
#include "aclnnop/aclnn_aminmax.h"
#include "aclnnop/aclnn_max.h"
#include "aclnnop/aclnn_min.h"
#include "ops/framework/sequence.h"
#include "ops/framework/stages.h"
#include "ops/reductions/folds.h"

using namespace emu;

namespace {

Plan plan_whole_limit(const Chip& chip, const Argument& self, const Argument& out,
                      Reduction which) {
  for (const Argument* tensor : {&self, &out}) check_dtype_in(kReals, chip, *tensor);
  return plan_reduction(chip, self, ReducedAxes(self, Dims{}, false), self.layout().dtype, out,
                        which);
}

Plan plan_both_limits(const Chip& chip, const Argument& self, const ReducedAxes& axes,
                      const Argument& least, const Argument& most) {
  auto plan = std::make_unique<SequencePlan>();
  plan->add(plan_limit_over(chip, self, axes, least, Reduction::kMin), {0, 1});
  plan->add(plan_limit_over(chip, self, axes, most, Reduction::kMax), {0, 2});
  return plan;
}

Plan plan_aminmax(const Chip& chip, const Argument& self, const aclIntArray* dims, bool keepdim,
                  const Argument& least, const Argument& most) {
  return plan_both_limits(chip, self, ReducedAxes(self, dims, keepdim), least, most);
}

}  // namespace

EMU_OPERATOR(aclnnMax, (const aclTensor* self, aclTensor* out), plan_whole_limit,
             Input{"self", self}, Output{"out", out}, Reduction::kMax)
EMU_OPERATOR(aclnnMin, (const aclTensor* self, aclTensor* out), plan_whole_limit,
             Input{"self", self}, Output{"out", out}, Reduction::kMin)
EMU_OPERATOR(aclnnAminmax,
             (const aclTensor* self, const aclIntArray* dim, bool keepDim, aclTensor* minOut,
              aclTensor* maxOut),
             plan_aminmax, Input{"self", self}, dim, keepDim, Output{"minOut", minOut},
             Output{"maxOut", maxOut})
