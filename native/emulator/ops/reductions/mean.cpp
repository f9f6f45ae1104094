// aclnnMean: averages along some axes.
#include "aclnnop/aclnn_mean.h"
#include "ops/families/reductions.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnMeanGetWorkspaceSize(const aclTensor* self, const aclIntArray* dim, bool keepDim,
                                      aclDataType dtype, aclTensor* out, uint64_t* size,
                                      aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnMean", size, executor};
  return stage.plan(plan_mean, Input{"self", self}, dim, keepDim, dtype, Output{"out", out});
}
EMU_STAGE_TWO(aclnnMean)
