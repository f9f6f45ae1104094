/* out = self, times the share of a normal distribution that lies below it. */
#ifndef PYACL_ACLNNOP_ACLNN_GELU_H
#define PYACL_ACLNNOP_ACLNN_GELU_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnGeluGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnGelu(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                      const aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
