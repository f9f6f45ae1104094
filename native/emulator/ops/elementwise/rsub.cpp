// aclnnRsub and its forms: other - alpha * self.
#include "aclnnop/aclnn_rsub.h"
#include "ops/families/arithmetic.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnRsubGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                      const aclScalar* alpha, aclTensor* out, uint64_t* size,
                                      aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnRsub", size, executor};
  return stage.plan(plan_arithmetic, Input{"self", self}, Input{"other", other}, alpha,
                    Output{"out", out}, Operation::kRsub);
}
EMU_STAGE_TWO(aclnnRsub)

aclnnStatus aclnnRsubsGetWorkspaceSize(const aclTensor* self, const aclScalar* other,
                                       const aclScalar* alpha, aclTensor* out, uint64_t* size,
                                       aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnRsubs", size, executor};
  return stage.plan(plan_scalar_arithmetic, Input{"self", self}, other, alpha, Output{"out", out},
                    Operation::kRsub);
}
EMU_STAGE_TWO(aclnnRsubs)
