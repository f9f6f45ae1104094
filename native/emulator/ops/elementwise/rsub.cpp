// aclnnRsub and its forms: other - alpha * self.
#include "aclnnop/aclnn_rsub.h"
#include "ops/families/arithmetic.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnRsub,
             (const aclTensor* self, const aclTensor* other, const aclScalar* alpha,
              aclTensor* out),
             plan_arithmetic, Input{"self", self}, Input{"other", other}, alpha, Output{"out", out},
             Operation::kRsub)

EMU_OPERATOR(aclnnRsubs,
             (const aclTensor* self, const aclScalar* other, const aclScalar* alpha,
              aclTensor* out),
             plan_scalar_arithmetic, Input{"self", self}, other, alpha, Output{"out", out},
             Operation::kRsub)
