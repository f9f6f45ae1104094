/* out[i] = the norm of x[i], of the order scalar. */
#ifndef PYACL_ACLNNOP_ACLNN_FOREACH_NORM_H
#define PYACL_ACLNNOP_ACLNN_FOREACH_NORM_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnForeachNormGetWorkspaceSize(const aclTensorList* x, const aclScalar* scalar,
                                             const aclTensorList* out, uint64_t* workspaceSize,
                                             aclOpExecutor** executor);
aclnnStatus aclnnForeachNorm(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                             aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
