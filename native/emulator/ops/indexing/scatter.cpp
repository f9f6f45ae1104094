// aclnnScatter and its forms: one element of src, or one scalar, for each index, along one axis.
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

aclnnStatus aclnnInplaceScatterGetWorkspaceSize(aclTensor* selfRef, int64_t dim,
                                                const aclTensor* index, const aclTensor* src,
                                                int64_t reduce, uint64_t* size,
                                                aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnInplaceScatter", size, executor};
  return stage.plan(plan_scatter, Input{"selfRef", selfRef}, dim, Input{"index", index},
                    Input{"src", src}, reduce, Output{"selfRef", selfRef});
}
EMU_STAGE_TWO(aclnnInplaceScatter)

aclnnStatus aclnnScatterValueGetWorkspaceSize(const aclTensor* self, int64_t dim,
                                              const aclTensor* index, const aclScalar* value,
                                              int64_t reduce, aclTensor* out, uint64_t* size,
                                              aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnScatterValue", size, executor};
  return stage.plan(plan_scatter_value, Input{"self", self}, dim, Input{"index", index}, value,
                    reduce, Output{"out", out});
}
EMU_STAGE_TWO(aclnnScatterValue)

aclnnStatus aclnnInplaceScatterValueGetWorkspaceSize(aclTensor* selfRef, int64_t dim,
                                                     const aclTensor* index, const aclScalar* value,
                                                     int64_t reduce, uint64_t* size,
                                                     aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnInplaceScatterValue", size, executor};
  return stage.plan(plan_scatter_value, Input{"selfRef", selfRef}, dim, Input{"index", index},
                    value, reduce, Output{"selfRef", selfRef});
}
EMU_STAGE_TWO(aclnnInplaceScatterValue)
