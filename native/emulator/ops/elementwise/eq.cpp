// aclnnEqTensor and aclnnEqScalar: self == other.
#include "aclnnop/aclnn_eq_scalar.h"
#include "aclnnop/aclnn_eq_tensor.h"
#include "ops/families/comparisons.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnEqTensor, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             plan_comparison, Input{"self", self}, Input{"other", other}, Output{"out", out},
             Comparison::kEq)

EMU_OPERATOR(aclnnEqScalar, (const aclTensor* self, const aclScalar* other, aclTensor* out),
             plan_scalar_comparison, Input{"self", self}, other, Output{"out", out},
             Comparison::kEq)

EMU_OPERATOR(aclnnInplaceEqTensor, (const aclTensor* selfRef, const aclTensor* other),
             plan_comparison, Input{"selfRef", selfRef}, Input{"other", other},
             Output{"selfRef", selfRef}, Comparison::kEq)
EMU_OPERATOR(aclnnInplaceEqScalar, (const aclTensor* selfRef, const aclScalar* other),
             plan_scalar_comparison, Input{"selfRef", selfRef}, other, Output{"selfRef", selfRef},
             Comparison::kEq)
