/* out = log(1 + exp(beta * self)) / beta. */
#ifndef PYACL_ACLNNOP_ACLNN_SOFTPLUS_H
#define PYACL_ACLNNOP_ACLNN_SOFTPLUS_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnSoftplusGetWorkspaceSize(const aclTensor* self, const aclScalar* beta,
                                          const aclScalar* threshold, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnSoftplus(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                          const aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
