/* out = |self|. */
#ifndef PYACL_ACLNNOP_ACLNN_ABS_H
#define PYACL_ACLNNOP_ACLNN_ABS_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnAbsGetWorkspaceSize(const aclTensor* self, aclTensor* out, uint64_t* workspaceSize,
                                     aclOpExecutor** executor);
aclnnStatus aclnnAbs(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                     const aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
