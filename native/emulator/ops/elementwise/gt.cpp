// aclnnGtTensor and aclnnGtScalar: self > other.
#include "aclnnop/aclnn_gt_scalar.h"
#include "aclnnop/aclnn_gt_tensor.h"
#include "ops/families/comparisons.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnGtTensor, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             plan_comparison, Input{"self", self}, Input{"other", other}, Output{"out", out},
             Comparison::kGt)

EMU_OPERATOR(aclnnGtScalar, (const aclTensor* self, const aclScalar* other, aclTensor* out),
             plan_scalar_comparison, Input{"self", self}, other, Output{"out", out},
             Comparison::kGt)

EMU_OPERATOR(aclnnInplaceGtTensor, (const aclTensor* selfRef, const aclTensor* other),
             plan_comparison, Input{"selfRef", selfRef}, Input{"other", other},
             Output{"selfRef", selfRef}, Comparison::kGt)
EMU_OPERATOR(aclnnInplaceGtScalar, (aclTensor * selfRef, const aclScalar* other),
             plan_scalar_comparison, Input{"selfRef", selfRef}, other, Output{"selfRef", selfRef},
             Comparison::kGt)
