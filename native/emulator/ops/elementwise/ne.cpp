// aclnnNeTensor and aclnnNeScalar: self != other.
#include "aclnnop/aclnn_ne_scalar.h"
#include "aclnnop/aclnn_ne_tensor.h"
#include "ops/families/comparisons.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnNeTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                          aclTensor* out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnNeTensor", size, executor};
  return stage.plan(plan_comparison, Input{"self", self}, Input{"other", other}, Output{"out", out},
                    Comparison::kNe);
}
EMU_STAGE_TWO(aclnnNeTensor)

aclnnStatus aclnnNeScalarGetWorkspaceSize(const aclTensor* self, const aclScalar* other,
                                          aclTensor* out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnNeScalar", size, executor};
  return stage.plan(plan_scalar_comparison, Input{"self", self}, other, Output{"out", out},
                    Comparison::kNe);
}
EMU_STAGE_TWO(aclnnNeScalar)
