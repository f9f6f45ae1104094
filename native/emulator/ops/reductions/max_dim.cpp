// aclnnMaxDim: the largest elements along one axis, and their positions.
#include "aclnnop/aclnn_max_dim.h"
#include "ops/families/extremes.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnMaxDimGetWorkspaceSize(const aclTensor* self, int64_t dim, bool keepdim,
                                        aclTensor* out, aclTensor* indices, uint64_t* size,
                                        aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnMaxDim", size, executor};
  return stage.plan(plan_extreme, Input{"self", self}, dim, keepdim, Output{"out", out},
                    Output{"indices", indices}, Extreme::kMax);
}
EMU_STAGE_TWO(aclnnMaxDim)
