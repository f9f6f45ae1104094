// aclnnLtTensor and aclnnLtScalar: self < other.
#include "aclnnop/aclnn_lt_scalar.h"
#include "aclnnop/aclnn_lt_tensor.h"
#include "ops/families/comparisons.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnLtTensor, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             plan_comparison, Input{"self", self}, Input{"other", other}, Output{"out", out},
             Comparison::kLt)

EMU_OPERATOR(aclnnLtScalar, (const aclTensor* self, const aclScalar* other, aclTensor* out),
             plan_scalar_comparison, Input{"self", self}, other, Output{"out", out},
             Comparison::kLt)

EMU_OPERATOR(aclnnInplaceLtTensor, (const aclTensor* selfRef, const aclTensor* other),
             plan_comparison, Input{"selfRef", selfRef}, Input{"other", other},
             Output{"selfRef", selfRef}, Comparison::kLt)
EMU_OPERATOR(aclnnInplaceLtScalar, (const aclTensor* selfRef, const aclScalar* other),
             plan_scalar_comparison, Input{"selfRef", selfRef}, other, Output{"selfRef", selfRef},
             Comparison::kLt)
