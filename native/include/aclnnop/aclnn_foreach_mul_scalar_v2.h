/* out[i] = x[i] * scalar. */
#ifndef PYACL_ACLNNOP_ACLNN_FOREACH_MUL_SCALAR_V2_H
#define PYACL_ACLNNOP_ACLNN_FOREACH_MUL_SCALAR_V2_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnForeachMulScalarV2GetWorkspaceSize(const aclTensorList* x, const aclScalar* scalar,
                                                    aclTensorList* out, uint64_t* workspaceSize,
                                                    aclOpExecutor** executor);
aclnnStatus aclnnForeachMulScalarV2(void* workspace, uint64_t workspaceSize,
                                    aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
