// aclnnIndexAdd: adds a slice of source for each index of a vector.
#include "aclnnop/aclnn_index_add.h"
#include "ops/families/scatters.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnIndexAddGetWorkspaceSize(const aclTensor* self, const int64_t dim,
                                          const aclTensor* index, const aclTensor* source,
                                          const aclScalar* alpha, aclTensor* out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnIndexAdd", size, executor};
  return stage.plan(plan_index_add, Input{"self", self}, dim, Input{"index", index},
                    Input{"source", source}, alpha, Output{"out", out});
}
EMU_STAGE_TWO(aclnnIndexAdd)
