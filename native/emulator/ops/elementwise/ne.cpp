// aclnnNeTensor and aclnnNeScalar: self != other.
#include "aclnnop/aclnn_ne_scalar.h"
#include "aclnnop/aclnn_ne_tensor.h"
#include "ops/families/comparisons.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnNeTensor, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             plan_comparison, Input{"self", self}, Input{"other", other}, Output{"out", out},
             Comparison::kNe)

EMU_OPERATOR(aclnnNeScalar, (const aclTensor* self, const aclScalar* other, aclTensor* out),
             plan_scalar_comparison, Input{"self", self}, other, Output{"out", out},
             Comparison::kNe)

EMU_OPERATOR(aclnnInplaceNeTensor, (aclTensor * selfRef, const aclTensor* other), plan_comparison,
             Input{"selfRef", selfRef}, Input{"other", other}, Output{"selfRef", selfRef},
             Comparison::kNe)
EMU_OPERATOR(aclnnInplaceNeScalar, (aclTensor * selfRef, const aclScalar* other),
             plan_scalar_comparison, Input{"selfRef", selfRef}, other, Output{"selfRef", selfRef},
             Comparison::kNe)
