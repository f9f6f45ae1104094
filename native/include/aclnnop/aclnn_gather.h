/* out[p] = self[p with its coordinate on axis dim replaced by index[p]]. */
#ifndef PYACL_ACLNNOP_ACLNN_GATHER_H
#define PYACL_ACLNNOP_ACLNN_GATHER_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnGatherGetWorkspaceSize(const aclTensor* self, const int64_t dim,
                                        const aclTensor* index, aclTensor* out,
                                        uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnGather(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                        const aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
