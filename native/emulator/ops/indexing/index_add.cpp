// aclnnIndexAdd: adds a slice of source for each index of a vector.
#include "aclnnop/aclnn_index_add.h"
#include "ops/families/scatters.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnIndexAdd,
             (const aclTensor* self, const int64_t dim, const aclTensor* index,
              const aclTensor* source, const aclScalar* alpha, aclTensor* out),
             plan_index_add, Input{"self", self}, dim, Input{"index", index},
             Input{"source", source}, alpha, Output{"out", out})
