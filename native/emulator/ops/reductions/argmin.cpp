// aclnnArgMin: the positions of the smallest elements along one axis.
#include "aclnnop/aclnn_argmin.h"
#include "ops/families/extremes.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnArgMin, (const aclTensor* self, int64_t dim, bool keepdim, aclTensor* out),
             plan_arg_extreme, Input{"self", self}, dim, keepdim, Output{"out", out}, Extreme::kMin)
