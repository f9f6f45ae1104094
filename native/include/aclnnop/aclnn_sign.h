/* result = -1, 0 or 1, by the sign of self. */
#ifndef PYACL_ACLNNOP_ACLNN_SIGN_H
#define PYACL_ACLNNOP_ACLNN_SIGN_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnSignGetWorkspaceSize(const aclTensor* self, aclTensor* result,
                                      uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnSign(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                      const aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
