/* gradX = gradY * scale where the mask has a bit set, and 0 elsewhere. */
#ifndef PYACL_ACLNNOP_ACLNN_DROPOUT_V3_GRAD_H
#define PYACL_ACLNNOP_ACLNN_DROPOUT_V3_GRAD_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnDropoutV3GradGetWorkspaceSize(const aclTensor* gradY, const aclTensor* mask,
                                               double scale, aclTensor* gradX,
                                               uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnDropoutV3Grad(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                               aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
