/* out[i] = x[i] - scalar. */
#ifndef PYACL_ACLNNOP_ACLNN_FOREACH_SUB_SCALAR_V2_H
#define PYACL_ACLNNOP_ACLNN_FOREACH_SUB_SCALAR_V2_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnForeachSubScalarV2GetWorkspaceSize(const aclTensorList* x, const aclScalar* scalar,
                                                    aclTensorList* out, uint64_t* workspaceSize,
                                                    aclOpExecutor** executor);
aclnnStatus aclnnForeachSubScalarV2(void* workspace, uint64_t workspaceSize,
                                    aclOpExecutor* executor, const aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
