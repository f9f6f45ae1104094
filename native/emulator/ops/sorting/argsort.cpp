// aclnnArgsort: the positions that would sort one axis.
#include "aclnnop/aclnn_argsort.h"
#include "ops/framework/stages.h"
#include "ops/sorting/sorting.h"

using namespace emu;

EMU_OPERATOR(aclnnArgsort, (const aclTensor* self, int64_t dim, bool descending, aclTensor* out),
             plan_argsort, Input{"self", self}, dim, descending, Output{"out", out})
