// aclnnArgsort: the positions that would sort one axis.
#include "aclnnop/aclnn_argsort.h"
#include "ops/families/sorting.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnArgsortGetWorkspaceSize(const aclTensor* self, int64_t dim, bool descending,
                                         aclTensor* out, uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnArgsort", size, executor};
  return stage.plan(plan_argsort, Input{"self", self}, dim, descending, Output{"out", out});
}
EMU_STAGE_TWO(aclnnArgsort)
