// aclnnArgMax: the positions of the largest elements along one axis.
#include "aclnnop/aclnn_argmax.h"
#include "ops/families/extremes.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnArgMaxGetWorkspaceSize(const aclTensor* self, int64_t dim, bool keepdim,
                                        aclTensor* out, uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnArgMax", size, executor};
  return stage.plan(plan_arg_extreme, Input{"self", self}, dim, keepdim, Output{"out", out},
                    Extreme::kMax);
}
EMU_STAGE_TWO(aclnnArgMax)
