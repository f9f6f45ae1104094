// aclnnMinDim: the smallest elements along one axis, and their positions.
#include "aclnnop/aclnn_min_dim.h"
#include "ops/families/extremes.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnMinDimGetWorkspaceSize(const aclTensor* self, int64_t dim, bool keepdim,
                                        aclTensor* out, aclTensor* indices, uint64_t* size,
                                        aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnMinDim", size, executor};
  return stage.plan(plan_extreme, Input{"self", self}, dim, keepdim, Output{"out", out},
                    Output{"indices", indices}, Extreme::kMin);
}
EMU_STAGE_TWO(aclnnMinDim)
