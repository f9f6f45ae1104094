/* out[i] = -x[i]. */
#ifndef PYACL_ACLNNOP_ACLNN_FOREACH_NEG_H
#define PYACL_ACLNNOP_ACLNN_FOREACH_NEG_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnForeachNegGetWorkspaceSize(const aclTensorList* x, const aclTensorList* out,
                                            uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnForeachNeg(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                            aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
