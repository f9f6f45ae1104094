/* out[p] = element index[p] of self, counted in row-major order. */
#ifndef PYACL_ACLNNOP_ACLNN_TAKE_H
#define PYACL_ACLNNOP_ACLNN_TAKE_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnTakeGetWorkspaceSize(const aclTensor* self, const aclTensor* index, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnTake(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                      const aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
