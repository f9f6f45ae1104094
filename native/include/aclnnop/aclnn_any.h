/* out = whether an element along some axes is not zero. */
#ifndef PYACL_ACLNNOP_ACLNN_ANY_H
#define PYACL_ACLNNOP_ACLNN_ANY_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnAnyGetWorkspaceSize(const aclTensor* self, const aclIntArray* dim, bool keepdim,
                                     aclTensor* out, uint64_t* workspaceSize,
                                     aclOpExecutor** executor);
aclnnStatus aclnnAny(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                     const aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
