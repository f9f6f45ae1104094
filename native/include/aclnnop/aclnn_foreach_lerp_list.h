/* out[i] = x1[i] + weight[i] * (x2[i] - x1[i]). */
#ifndef PYACL_ACLNNOP_ACLNN_FOREACH_LERP_LIST_H
#define PYACL_ACLNNOP_ACLNN_FOREACH_LERP_LIST_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnForeachLerpListGetWorkspaceSize(const aclTensorList* x1, const aclTensorList* x2,
                                                 const aclTensorList* weight, aclTensorList* out,
                                                 uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnForeachLerpList(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                 aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
