/* As aclnnGelu, or its approximation by tanh. */
#ifndef PYACL_ACLNNOP_ACLNN_GELU_V2_H
#define PYACL_ACLNNOP_ACLNN_GELU_V2_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnGeluV2GetWorkspaceSize(const aclTensor* x, int64_t approximate, aclTensor* y,
                                        uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnGeluV2(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                        const aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
