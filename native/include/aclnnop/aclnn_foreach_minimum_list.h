/* out[i] = the smaller of x1[i] and x2[i]. */
#ifndef PYACL_ACLNNOP_ACLNN_FOREACH_MINIMUM_LIST_H
#define PYACL_ACLNNOP_ACLNN_FOREACH_MINIMUM_LIST_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnForeachMinimumListGetWorkspaceSize(const aclTensorList* x1,
                                                    const aclTensorList* x2,
                                                    const aclTensorList* out,
                                                    uint64_t* workspaceSize,
                                                    aclOpExecutor** executor);
aclnnStatus aclnnForeachMinimumList(void* workspace, uint64_t workspaceSize,
                                    aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
