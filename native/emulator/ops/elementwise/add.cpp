// aclnnAdd and its forms: self + alpha * other.
#include "aclnnop/aclnn_add.h"
#include "ops/families/arithmetic.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnAdd,
             (const aclTensor* self, const aclTensor* other, const aclScalar* alpha,
              aclTensor* out),
             plan_arithmetic, Input{"self", self}, Input{"other", other}, alpha, Output{"out", out},
             Operation::kAdd)

EMU_OPERATOR(aclnnAdds,
             (const aclTensor* self, const aclScalar* other, const aclScalar* alpha,
              aclTensor* out),
             plan_scalar_arithmetic, Input{"self", self}, other, alpha, Output{"out", out},
             Operation::kAdd)

EMU_OPERATOR(aclnnInplaceAdd,
             (const aclTensor* selfRef, const aclTensor* other, const aclScalar* alpha),
             plan_arithmetic, Input{"selfRef", selfRef}, Input{"other", other}, alpha,
             Output{"selfRef", selfRef}, Operation::kAdd)

EMU_OPERATOR(aclnnInplaceAdds,
             (const aclTensor* selfRef, const aclScalar* other, const aclScalar* alpha),
             plan_scalar_arithmetic, Input{"selfRef", selfRef}, other, alpha,
             Output{"selfRef", selfRef}, Operation::kAdd)
