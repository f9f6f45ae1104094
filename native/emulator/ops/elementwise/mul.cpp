// aclnnMul and its forms: self * other.
#include "aclnnop/aclnn_mul.h"
#include "ops/families/arithmetic.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnMul, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             plan_arithmetic, Input{"self", self}, Input{"other", other}, kNoAlpha,
             Output{"out", out}, Operation::kMul)

EMU_OPERATOR(aclnnMuls, (const aclTensor* self, const aclScalar* other, aclTensor* out),
             plan_scalar_arithmetic, Input{"self", self}, other, kNoAlpha, Output{"out", out},
             Operation::kMul)

EMU_OPERATOR(aclnnInplaceMul, (aclTensor * selfRef, const aclTensor* other), plan_arithmetic,
             Input{"selfRef", selfRef}, Input{"other", other}, kNoAlpha, Output{"selfRef", selfRef},
             Operation::kMul)

EMU_OPERATOR(aclnnInplaceMuls, (aclTensor * selfRef, const aclScalar* other),
             plan_scalar_arithmetic, Input{"selfRef", selfRef}, other, kNoAlpha,
             Output{"selfRef", selfRef}, Operation::kMul)
