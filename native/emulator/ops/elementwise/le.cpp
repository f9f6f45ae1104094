// aclnnLeTensor and aclnnLeScalar: self <= other.
#include "aclnnop/aclnn_le_scalar.h"
#include "aclnnop/aclnn_le_tensor.h"
#include "ops/families/comparisons.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnLeTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                          aclTensor* out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnLeTensor", size, executor};
  return stage.plan(plan_comparison, Input{"self", self}, Input{"other", other}, Output{"out", out},
                    Comparison::kLe);
}
EMU_STAGE_TWO(aclnnLeTensor)

aclnnStatus aclnnLeScalarGetWorkspaceSize(const aclTensor* self, const aclScalar* other,
                                          aclTensor* out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnLeScalar", size, executor};
  return stage.plan(plan_scalar_comparison, Input{"self", self}, other, Output{"out", out},
                    Comparison::kLe);
}
EMU_STAGE_TWO(aclnnLeScalar)

EMU_OPERATOR(aclnnInplaceLeTensor, (aclTensor * selfRef, const aclTensor* other), plan_comparison,
             Input{"selfRef", selfRef}, Input{"other", other}, Output{"selfRef", selfRef},
             Comparison::kLe)
EMU_OPERATOR(aclnnInplaceLeScalar, (aclTensor * selfRef, const aclScalar* other),
             plan_scalar_comparison, Input{"selfRef", selfRef}, other, Output{"selfRef", selfRef},
             Comparison::kLe)
