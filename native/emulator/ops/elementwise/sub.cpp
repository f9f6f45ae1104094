// aclnnSub and its forms: self - alpha * other.
#include "aclnnop/aclnn_sub.h"
#include "ops/families/arithmetic.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnSubGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                     const aclScalar* alpha, aclTensor* out, uint64_t* size,
                                     aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnSub", size, executor};
  return stage.plan(plan_arithmetic, Input{"self", self}, Input{"other", other}, alpha,
                    Output{"out", out}, Operation::kSub);
}
EMU_STAGE_TWO(aclnnSub)

aclnnStatus aclnnSubsGetWorkspaceSize(const aclTensor* self, const aclScalar* other,
                                      const aclScalar* alpha, aclTensor* out, uint64_t* size,
                                      aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnSubs", size, executor};
  return stage.plan(plan_scalar_arithmetic, Input{"self", self}, other, alpha, Output{"out", out},
                    Operation::kSub);
}
EMU_STAGE_TWO(aclnnSubs)

aclnnStatus aclnnInplaceSubGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other,
                                            const aclScalar* alpha, uint64_t* size,
                                            aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnInplaceSub", size, executor};
  return stage.plan(plan_arithmetic, Input{"selfRef", selfRef}, Input{"other", other}, alpha,
                    Output{"selfRef", selfRef}, Operation::kSub);
}
EMU_STAGE_TWO(aclnnInplaceSub)

aclnnStatus aclnnInplaceSubsGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other,
                                             const aclScalar* alpha, uint64_t* size,
                                             aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnInplaceSubs", size, executor};
  return stage.plan(plan_scalar_arithmetic, Input{"selfRef", selfRef}, other, alpha,
                    Output{"selfRef", selfRef}, Operation::kSub);
}
EMU_STAGE_TWO(aclnnInplaceSubs)
