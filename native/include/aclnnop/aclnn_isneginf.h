/* out = whether self is negative infinity. */
#ifndef PYACL_ACLNNOP_ACLNN_ISNEGINF_H
#define PYACL_ACLNNOP_ACLNN_ISNEGINF_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnIsNegInfGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnIsNegInf(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                          const aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
