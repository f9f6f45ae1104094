// aclnnAmax: the largest elements along some axes.
#include "aclnnop/aclnn_amax.h"
#include "ops/families/reductions.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnAmaxGetWorkspaceSize(const aclTensor* self, const aclIntArray* dim, bool keepDim,
                                      aclTensor* out, uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnAmax", size, executor};
  return stage.plan(plan_limit, Input{"self", self}, dim, keepDim, Output{"out", out},
                    Reduction::kMax);
}
EMU_STAGE_TWO(aclnnAmax)
