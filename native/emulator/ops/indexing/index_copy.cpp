// aclnnIndexCopy and aclnnInplaceIndexCopy: store a slice of source for each index of a vector.
#include "aclnnop/aclnn_index_copy.h"
#include "ops/families/scatters.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnInplaceIndexCopyGetWorkspaceSize(aclTensor* selfRef, int64_t dim,
                                                  const aclTensor* index, const aclTensor* source,
                                                  uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnInplaceIndexCopy", size, executor};
  return stage.plan(plan_index_copy, Input{"selfRef", selfRef}, dim, Input{"index", index},
                    Input{"source", source}, Output{"selfRef", selfRef});
}
EMU_STAGE_TWO(aclnnInplaceIndexCopy)

aclnnStatus aclnnIndexCopyGetWorkspaceSize(aclTensor* selfRef, int64_t dim, const aclTensor* index,
                                           const aclTensor* source, aclTensor* outRef,
                                           uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnIndexCopy", size, executor};
  return stage.plan(plan_index_copy, Input{"selfRef", selfRef}, dim, Input{"index", index},
                    Input{"source", source}, Output{"outRef", outRef});
}
EMU_STAGE_TWO(aclnnIndexCopy)
