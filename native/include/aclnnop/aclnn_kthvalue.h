/* The k-th smallest element along one axis, counted from 1, and its position. */
#ifndef PYACL_ACLNNOP_ACLNN_KTHVALUE_H
#define PYACL_ACLNNOP_ACLNN_KTHVALUE_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnKthvalueGetWorkspaceSize(const aclTensor* self, int64_t k, int64_t dim,
                                          bool keepdim, aclTensor* valuesOut, aclTensor* indicesOut,
                                          uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnKthvalue(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                          aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
