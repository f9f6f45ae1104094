// aclnnScatterAdd: a scatter that adds.
#include "aclnnop/aclnn_scatter_add.h"
#include "ops/families/scatters.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnScatterAddGetWorkspaceSize(const aclTensor* self, int64_t dim,
                                            const aclTensor* index, const aclTensor* src,
                                            aclTensor* out, uint64_t* size,
                                            aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnScatterAdd", size, executor};
  return stage.plan(plan_scatter, Input{"self", self}, dim, Input{"index", index},
                    Input{"src", src}, int64_t{1}, Output{"out", out});
}
EMU_STAGE_TWO(aclnnScatterAdd)
