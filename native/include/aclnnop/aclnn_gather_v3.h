/* As aclnnGatherV2, with the first batchDims axes shared by self and index. */
#ifndef PYACL_ACLNNOP_ACLNN_GATHER_V3_H
#define PYACL_ACLNNOP_ACLNN_GATHER_V3_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnGatherV3GetWorkspaceSize(const aclTensor* self, int64_t dim,
                                          const aclTensor* index, int64_t batchDims, int64_t mode,
                                          aclTensor* out, uint64_t* workspaceSize,
                                          aclOpExecutor** executor); /* 9.x */
aclnnStatus aclnnGatherV3(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                          aclrtStream stream); /* 9.x */

#ifdef __cplusplus
}
#endif

#endif
