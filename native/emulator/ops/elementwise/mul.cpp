// aclnnMul and its forms: self * other.
#include "aclnnop/aclnn_mul.h"
#include "ops/families/arithmetic.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnMulGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                     uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnMul", size, executor};
  return stage.plan(plan_arithmetic, Input{"self", self}, Input{"other", other}, kNoAlpha,
                    Output{"out", out}, Operation::kMul);
}
EMU_STAGE_TWO(aclnnMul)

aclnnStatus aclnnMulsGetWorkspaceSize(const aclTensor* self, const aclScalar* other, aclTensor* out,
                                      uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnMuls", size, executor};
  return stage.plan(plan_scalar_arithmetic, Input{"self", self}, other, kNoAlpha,
                    Output{"out", out}, Operation::kMul);
}
EMU_STAGE_TWO(aclnnMuls)

aclnnStatus aclnnInplaceMulGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other,
                                            uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnInplaceMul", size, executor};
  return stage.plan(plan_arithmetic, Input{"selfRef", selfRef}, Input{"other", other}, kNoAlpha,
                    Output{"selfRef", selfRef}, Operation::kMul);
}
EMU_STAGE_TWO(aclnnInplaceMul)

aclnnStatus aclnnInplaceMulsGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other,
                                             uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnInplaceMuls", size, executor};
  return stage.plan(plan_scalar_arithmetic, Input{"selfRef", selfRef}, other, kNoAlpha,
                    Output{"selfRef", selfRef}, Operation::kMul);
}
EMU_STAGE_TWO(aclnnInplaceMuls)
