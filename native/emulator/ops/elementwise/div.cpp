// aclnnDiv and its forms: self / other.
#include "aclnnop/aclnn_div.h"
#include "ops/families/arithmetic.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnDiv, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             plan_arithmetic, Input{"self", self}, Input{"other", other}, kNoAlpha,
             Output{"out", out}, Operation::kDiv)

EMU_OPERATOR(aclnnDivs, (const aclTensor* self, const aclScalar* other, aclTensor* out),
             plan_scalar_arithmetic, Input{"self", self}, other, kNoAlpha, Output{"out", out},
             Operation::kDiv)

EMU_OPERATOR(aclnnInplaceDiv, (aclTensor * selfRef, const aclTensor* other), plan_arithmetic,
             Input{"selfRef", selfRef}, Input{"other", other}, kNoAlpha, Output{"selfRef", selfRef},
             Operation::kDiv)

EMU_OPERATOR(aclnnInplaceDivs, (aclTensor * selfRef, const aclScalar* other),
             plan_scalar_arithmetic, Input{"selfRef", selfRef}, other, kNoAlpha,
             Output{"selfRef", selfRef}, Operation::kDiv)
