// aclnnScatter and its forms: one element of src, or one scalar, for each index, along one axis.
#include "aclnnop/aclnn_scatter.h"
#include "ops/families/scatters.h"
#include "ops/framework/stages.h"

using namespace emu;

EMU_OPERATOR(aclnnScatter,
             (const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* src,
              int64_t reduce, aclTensor* out),
             plan_scatter, Input{"self", self}, dim, Input{"index", index}, Input{"src", src},
             reduce, Output{"out", out})

EMU_OPERATOR(aclnnInplaceScatter,
             (aclTensor * selfRef, int64_t dim, const aclTensor* index, const aclTensor* src,
              int64_t reduce),
             plan_scatter, Input{"selfRef", selfRef}, dim, Input{"index", index}, Input{"src", src},
             reduce, Output{"selfRef", selfRef})

EMU_OPERATOR(aclnnScatterValue,
             (const aclTensor* self, int64_t dim, const aclTensor* index, const aclScalar* value,
              int64_t reduce, aclTensor* out),
             plan_scatter_value, Input{"self", self}, dim, Input{"index", index}, value, reduce,
             Output{"out", out})

EMU_OPERATOR(aclnnInplaceScatterValue,
             (aclTensor * selfRef, int64_t dim, const aclTensor* index, const aclScalar* value,
              int64_t reduce),
             plan_scatter_value, Input{"selfRef", selfRef}, dim, Input{"index", index}, value,
             reduce, Output{"selfRef", selfRef})
