// aclnnAdd and its forms: self + alpha * other.
#include "aclnnop/aclnn_add.h"
#include "ops/families/arithmetic.h"
#include "ops/framework/stages.h"

using namespace emu;

aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                     const aclScalar* alpha, aclTensor* out, uint64_t* size,
                                     aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnAdd", size, executor};
  return stage.plan(plan_arithmetic, Input{"self", self}, Input{"other", other}, alpha,
                    Output{"out", out}, Operation::kAdd);
}
EMU_STAGE_TWO(aclnnAdd)

aclnnStatus aclnnAddsGetWorkspaceSize(const aclTensor* self, const aclScalar* other,
                                      const aclScalar* alpha, aclTensor* out, uint64_t* size,
                                      aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnAdds", size, executor};
  return stage.plan(plan_scalar_arithmetic, Input{"self", self}, other, alpha, Output{"out", out},
                    Operation::kAdd);
}
EMU_STAGE_TWO(aclnnAdds)

aclnnStatus aclnnInplaceAddGetWorkspaceSize(const aclTensor* selfRef, const aclTensor* other,
                                            const aclScalar* alpha, uint64_t* size,
                                            aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnInplaceAdd", size, executor};
  return stage.plan(plan_arithmetic, Input{"selfRef", selfRef}, Input{"other", other}, alpha,
                    Output{"selfRef", selfRef}, Operation::kAdd);
}
EMU_STAGE_TWO(aclnnInplaceAdd)

aclnnStatus aclnnInplaceAddsGetWorkspaceSize(const aclTensor* selfRef, const aclScalar* other,
                                             const aclScalar* alpha, uint64_t* size,
                                             aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnInplaceAdds", size, executor};
  return stage.plan(plan_scalar_arithmetic, Input{"selfRef", selfRef}, other, alpha,
                    Output{"selfRef", selfRef}, Operation::kAdd);
}
EMU_STAGE_TWO(aclnnInplaceAdds)
