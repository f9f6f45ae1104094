/* out[i] = x1[i] + scalar * x2[i] / x3[i]. */
#ifndef PYACL_ACLNNOP_ACLNN_FOREACH_ADDCDIV_SCALAR_V2_H
#define PYACL_ACLNNOP_ACLNN_FOREACH_ADDCDIV_SCALAR_V2_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnForeachAddcdivScalarV2GetWorkspaceSize(
    const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* x3,
    const aclScalar* scalar, aclTensorList* out, uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnForeachAddcdivScalarV2(void* workspace, uint64_t workspaceSize,
                                        aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
