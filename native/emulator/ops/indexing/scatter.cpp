// aclnnScatter: one element of src for each index, along one axis.
#include "aclnnop/aclnn_scatter.h"
#include "ops/families/scatters.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnScatterGetWorkspaceSize(const aclTensor* self, int64_t dim, const aclTensor* index,
                                         const aclTensor* src, int64_t reduce, aclTensor* out,
                                         uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnScatter", size, executor};
  return stage.plan(plan_scatter, Input{"self", self}, dim, Input{"index", index},
                    Input{"src", src}, reduce, Output{"out", out});
}
EMU_STAGE_TWO(aclnnScatter)
