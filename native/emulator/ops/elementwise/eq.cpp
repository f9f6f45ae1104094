// aclnnEqTensor and aclnnEqScalar: self == other.
#include "aclnnop/aclnn_eq_scalar.h"
#include "aclnnop/aclnn_eq_tensor.h"
#include "ops/families/comparisons.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnEqTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                          aclTensor* out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnEqTensor", size, executor};
  return stage.plan(plan_comparison, Input{"self", self}, Input{"other", other}, Output{"out", out},
                    Comparison::kEq);
}
EMU_STAGE_TWO(aclnnEqTensor)

aclnnStatus aclnnEqScalarGetWorkspaceSize(const aclTensor* self, const aclScalar* other,
                                          aclTensor* out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnEqScalar", size, executor};
  return stage.plan(plan_scalar_comparison, Input{"self", self}, other, Output{"out", out},
                    Comparison::kEq);
}
EMU_STAGE_TWO(aclnnEqScalar)

EMU_OPERATOR(aclnnInplaceEqTensor, (const aclTensor* selfRef, const aclTensor* other),
             plan_comparison, Input{"selfRef", selfRef}, Input{"other", other},
             Output{"selfRef", selfRef}, Comparison::kEq)
EMU_OPERATOR(aclnnInplaceEqScalar, (const aclTensor* selfRef, const aclScalar* other),
             plan_scalar_comparison, Input{"selfRef", selfRef}, other, Output{"selfRef", selfRef},
             Comparison::kEq)
