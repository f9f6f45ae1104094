// aclnnGeTensor and aclnnGeScalar: self >= other.
#include "aclnnop/aclnn_ge_scalar.h"
#include "aclnnop/aclnn_ge_tensor.h"
#include "ops/families/comparisons.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnGeTensor, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             plan_comparison, Input{"self", self}, Input{"other", other}, Output{"out", out},
             Comparison::kGe)

EMU_OPERATOR(aclnnGeScalar, (const aclTensor* self, const aclScalar* other, aclTensor* out),
             plan_scalar_comparison, Input{"self", self}, other, Output{"out", out},
             Comparison::kGe)

EMU_OPERATOR(aclnnInplaceGeTensor, (aclTensor * selfRef, const aclTensor* other), plan_comparison,
             Input{"selfRef", selfRef}, Input{"other", other}, Output{"selfRef", selfRef},
             Comparison::kGe)
EMU_OPERATOR(aclnnInplaceGeScalar, (aclTensor * selfRef, const aclScalar* other),
             plan_scalar_comparison, Input{"selfRef", selfRef}, other, Output{"selfRef", selfRef},
             Comparison::kGe)
