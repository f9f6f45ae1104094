// aclnnTopk: the k largest or smallest elements along one axis.
#include "aclnnop/aclnn_topk.h"
#include "ops/families/sorting.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnTopkGetWorkspaceSize(const aclTensor* self, int64_t k, int64_t dim, bool largest,
                                      bool sorted, aclTensor* valuesOut, aclTensor* indicesOut,
                                      uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnTopk", size, executor};
  return stage.plan(plan_topk, Input{"self", self}, k, dim, largest, sorted,
                    Output{"valuesOut", valuesOut}, Output{"indicesOut", indicesOut});
}
EMU_STAGE_TWO(aclnnTopk)
