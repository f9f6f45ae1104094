// aclnnDiv and its forms: self / other.
#include "aclnnop/aclnn_div.h"
#include "ops/families/arithmetic.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnDivGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                     uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnDiv", size, executor};
  return stage.plan(plan_arithmetic, Input{"self", self}, Input{"other", other}, kNoAlpha,
                    Output{"out", out}, Operation::kDiv);
}
EMU_STAGE_TWO(aclnnDiv)

aclnnStatus aclnnDivsGetWorkspaceSize(const aclTensor* self, const aclScalar* other, aclTensor* out,
                                      uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnDivs", size, executor};
  return stage.plan(plan_scalar_arithmetic, Input{"self", self}, other, kNoAlpha,
                    Output{"out", out}, Operation::kDiv);
}
EMU_STAGE_TWO(aclnnDivs)

aclnnStatus aclnnInplaceDivGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other,
                                            uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnInplaceDiv", size, executor};
  return stage.plan(plan_arithmetic, Input{"selfRef", selfRef}, Input{"other", other}, kNoAlpha,
                    Output{"selfRef", selfRef}, Operation::kDiv);
}
EMU_STAGE_TWO(aclnnInplaceDiv)

aclnnStatus aclnnInplaceDivsGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other,
                                             uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnInplaceDivs", size, executor};
  return stage.plan(plan_scalar_arithmetic, Input{"selfRef", selfRef}, other, kNoAlpha,
                    Output{"selfRef", selfRef}, Operation::kDiv);
}
EMU_STAGE_TWO(aclnnInplaceDivs)
