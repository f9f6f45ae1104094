/* The k largest or smallest elements along one axis, and their positions. */
#ifndef PYACL_ACLNNOP_ACLNN_TOPK_H
#define PYACL_ACLNNOP_ACLNN_TOPK_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnTopkGetWorkspaceSize(const aclTensor* self, int64_t k, int64_t dim, bool largest,
                                      bool sorted, aclTensor* valuesOut, aclTensor* indicesOut,
                                      uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnTopk(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                      aclrtStream stream);

aclnnStatus aclnnTopkV2GetWorkspaceSize(const aclTensor* self, int64_t k, int64_t dim, bool largest,
                                        bool sorted, int64_t sortPolicy, aclTensor* valuesOut,
                                        aclTensor* indicesOut, uint64_t* workspaceSize,
                                        aclOpExecutor** executor); /* 9.x */
aclnnStatus aclnnTopkV2(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                        aclrtStream stream); /* 9.x */

#ifdef __cplusplus
}
#endif

#endif
