/* Scales down the rows at the indices whose norm is above maxNorm. */
#ifndef PYACL_ACLNNOP_ACLNN_EMBEDDING_RENORM_H
#define PYACL_ACLNNOP_ACLNN_EMBEDDING_RENORM_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnEmbeddingRenormGetWorkspaceSize(aclTensor* selfRef, const aclTensor* indices,
                                                 double maxNorm, double normType,
                                                 uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnEmbeddingRenorm(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                 aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
