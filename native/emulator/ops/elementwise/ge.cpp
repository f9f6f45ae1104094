// aclnnGeTensor and aclnnGeScalar: self >= other.
#include "aclnnop/aclnn_ge_scalar.h"
#include "aclnnop/aclnn_ge_tensor.h"
#include "ops/families/comparisons.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnGeTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                          aclTensor* out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnGeTensor", size, executor};
  return stage.plan(plan_comparison, Input{"self", self}, Input{"other", other}, Output{"out", out},
                    Comparison::kGe);
}
EMU_STAGE_TWO(aclnnGeTensor)

aclnnStatus aclnnGeScalarGetWorkspaceSize(const aclTensor* self, const aclScalar* other,
                                          aclTensor* out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnGeScalar", size, executor};
  return stage.plan(plan_scalar_comparison, Input{"self", self}, other, Output{"out", out},
                    Comparison::kGe);
}
EMU_STAGE_TWO(aclnnGeScalar)

EMU_OPERATOR(aclnnInplaceGeTensor, (aclTensor * selfRef, const aclTensor* other), plan_comparison,
             Input{"selfRef", selfRef}, Input{"other", other}, Output{"selfRef", selfRef},
             Comparison::kGe)
EMU_OPERATOR(aclnnInplaceGeScalar, (aclTensor * selfRef, const aclScalar* other),
             plan_scalar_comparison, Input{"selfRef", selfRef}, other, Output{"selfRef", selfRef},
             Comparison::kGe)
