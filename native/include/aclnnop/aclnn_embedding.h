/* out[p] = row indices[p] of weight. out is written, although it is const. */
#ifndef PYACL_ACLNNOP_ACLNN_EMBEDDING_H
#define PYACL_ACLNNOP_ACLNN_EMBEDDING_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnEmbeddingGetWorkspaceSize(const aclTensor* weight, const aclTensor* indices,
                                           const aclTensor* out, uint64_t* workspaceSize,
                                           aclOpExecutor** executor);
aclnnStatus aclnnEmbedding(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                           const aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
