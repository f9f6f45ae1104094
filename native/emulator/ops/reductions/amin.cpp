// aclnnAmin: the smallest elements along some axes.
#include "aclnnop/aclnn_amin.h"
#include "ops/families/reductions.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnAminGetWorkspaceSize(const aclTensor* self, const aclIntArray* dim, bool keepDim,
                                      aclTensor* out, uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnAmin", size, executor};
  return stage.plan(plan_limit, Input{"self", self}, dim, keepDim, Output{"out", out},
                    Reduction::kMin);
}
EMU_STAGE_TWO(aclnnAmin)
