// aclnnIndexCopy and aclnnInplaceIndexCopy: store a slice of source for each index of a vector.
#include "aclnnop/aclnn_index_copy.h"
#include "ops/families/scatters.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnInplaceIndexCopy,
             (aclTensor * selfRef, int64_t dim, const aclTensor* index, const aclTensor* source),
             plan_index_copy, Input{"selfRef", selfRef}, dim, Input{"index", index},
             Input{"source", source}, Output{"selfRef", selfRef})

EMU_OPERATOR(aclnnIndexCopy,
             (aclTensor * selfRef, int64_t dim, const aclTensor* index, const aclTensor* source,
              aclTensor* outRef),
             plan_index_copy, Input{"selfRef", selfRef}, dim, Input{"index", index},
             Input{"source", source}, Output{"outRef", outRef})
