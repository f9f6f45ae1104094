// aclnnScatterAdd: a scatter that adds.
#include "aclnnop/aclnn_scatter_add.h"
#include "ops/families/scatters.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnScatterAdd,
             (const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* src,
              aclTensor* out),
             plan_scatter, Input{"self", self}, dim, Input{"index", index}, Input{"src", src},
             int64_t{1}, Output{"out", out})
