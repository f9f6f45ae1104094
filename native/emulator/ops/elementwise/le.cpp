// aclnnLeTensor and aclnnLeScalar: self <= other.
#include "aclnnop/aclnn_le_scalar.h"
#include "aclnnop/aclnn_le_tensor.h"
#include "ops/families/comparisons.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnLeTensor, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             plan_comparison, Input{"self", self}, Input{"other", other}, Output{"out", out},
             Comparison::kLe)

EMU_OPERATOR(aclnnLeScalar, (const aclTensor* self, const aclScalar* other, aclTensor* out),
             plan_scalar_comparison, Input{"self", self}, other, Output{"out", out},
             Comparison::kLe)

EMU_OPERATOR(aclnnInplaceLeTensor, (aclTensor * selfRef, const aclTensor* other), plan_comparison,
             Input{"selfRef", selfRef}, Input{"other", other}, Output{"selfRef", selfRef},
             Comparison::kLe)
EMU_OPERATOR(aclnnInplaceLeScalar, (aclTensor * selfRef, const aclScalar* other),
             plan_scalar_comparison, Input{"selfRef", selfRef}, other, Output{"selfRef", selfRef},
             Comparison::kLe)
