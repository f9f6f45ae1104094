/* Stores or adds values where aclnnIndex would read. */
#ifndef PYACL_ACLNNOP_ACLNN_INDEX_PUT_IMPL_H
#define PYACL_ACLNNOP_ACLNN_INDEX_PUT_IMPL_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnIndexPutImplGetWorkspaceSize(aclTensor* selfRef, const aclTensorList* indices,
                                              const aclTensor* values, const bool accumulate,
                                              const bool unsafe, uint64_t* workspaceSize,
                                              aclOpExecutor** executor);
aclnnStatus aclnnIndexPutImpl(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                              aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
