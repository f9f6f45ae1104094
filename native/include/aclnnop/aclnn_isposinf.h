/* out = whether self is positive infinity. */
#ifndef PYACL_ACLNNOP_ACLNN_ISPOSINF_H
#define PYACL_ACLNNOP_ACLNN_ISPOSINF_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnIsPosInfGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnIsPosInf(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                          const aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
