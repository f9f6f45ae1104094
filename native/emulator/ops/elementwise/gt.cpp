// aclnnGtTensor and aclnnGtScalar: self > other.
#include "aclnnop/aclnn_gt_scalar.h"
#include "aclnnop/aclnn_gt_tensor.h"
#include "ops/families/comparisons.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnGtTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                          aclTensor* out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnGtTensor", size, executor};
  return stage.plan(plan_comparison, Input{"self", self}, Input{"other", other}, Output{"out", out},
                    Comparison::kGt);
}
EMU_STAGE_TWO(aclnnGtTensor)

aclnnStatus aclnnGtScalarGetWorkspaceSize(const aclTensor* self, const aclScalar* other,
                                          aclTensor* out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnGtScalar", size, executor};
  return stage.plan(plan_scalar_comparison, Input{"self", self}, other, Output{"out", out},
                    Comparison::kGt);
}
EMU_STAGE_TWO(aclnnGtScalar)

EMU_OPERATOR(aclnnInplaceGtTensor, (const aclTensor* selfRef, const aclTensor* other),
             plan_comparison, Input{"selfRef", selfRef}, Input{"other", other},
             Output{"selfRef", selfRef}, Comparison::kGt)
EMU_OPERATOR(aclnnInplaceGtScalar, (aclTensor * selfRef, const aclScalar* other),
             plan_scalar_comparison, Input{"selfRef", selfRef}, other, Output{"selfRef", selfRef},
             Comparison::kGt)
