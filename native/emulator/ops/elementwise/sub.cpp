// aclnnSub and its forms: self - alpha * other.
#include "aclnnop/aclnn_sub.h"
#include "ops/families/arithmetic.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnSub,
             (const aclTensor* self, const aclTensor* other, const aclScalar* alpha,
              aclTensor* out),
             plan_arithmetic, Input{"self", self}, Input{"other", other}, alpha, Output{"out", out},
             Operation::kSub)

EMU_OPERATOR(aclnnSubs,
             (const aclTensor* self, const aclScalar* other, const aclScalar* alpha,
              aclTensor* out),
             plan_scalar_arithmetic, Input{"self", self}, other, alpha, Output{"out", out},
             Operation::kSub)

EMU_OPERATOR(aclnnInplaceSub, (aclTensor * selfRef, const aclTensor* other, const aclScalar* alpha),
             plan_arithmetic, Input{"selfRef", selfRef}, Input{"other", other}, alpha,
             Output{"selfRef", selfRef}, Operation::kSub)

EMU_OPERATOR(aclnnInplaceSubs,
             (aclTensor * selfRef, const aclScalar* other, const aclScalar* alpha),
             plan_scalar_arithmetic, Input{"selfRef", selfRef}, other, alpha,
             Output{"selfRef", selfRef}, Operation::kSub)
