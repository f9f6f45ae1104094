/* out[i] = the smaller of x[i] and scalar. */
#ifndef PYACL_ACLNNOP_ACLNN_FOREACH_MINIMUM_SCALAR_V2_H
#define PYACL_ACLNNOP_ACLNN_FOREACH_MINIMUM_SCALAR_V2_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnForeachMinimumScalarV2GetWorkspaceSize(const aclTensorList* x,
                                                        const aclScalar* scalar, aclTensorList* out,
                                                        uint64_t* workspaceSize,
                                                        aclOpExecutor** executor);
aclnnStatus aclnnForeachMinimumScalarV2(void* workspace, uint64_t workspaceSize,
                                        aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
