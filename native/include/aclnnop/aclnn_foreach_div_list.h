/* out[i] = x1[i] / x2[i]. */
#ifndef PYACL_ACLNNOP_ACLNN_FOREACH_DIV_LIST_H
#define PYACL_ACLNNOP_ACLNN_FOREACH_DIV_LIST_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnForeachDivListGetWorkspaceSize(const aclTensorList* x1, const aclTensorList* x2,
                                                aclTensorList* out, uint64_t* workspaceSize,
                                                aclOpExecutor** executor);
aclnnStatus aclnnForeachDivList(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
