// aclnnReduceSum: sums along some axes.
#include "aclnnop/aclnn_reduce_sum.h"
#include "ops/families/reductions.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnReduceSumGetWorkspaceSize(const aclTensor* self, const aclIntArray* dims,
                                           bool keepDims, aclDataType dtype, aclTensor* out,
                                           uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnReduceSum", size, executor};
  return stage.plan(plan_sum, Input{"self", self}, dims, keepDims, dtype, Output{"out", out});
}
EMU_STAGE_TWO(aclnnReduceSum)
