/* Stores or adds source where aclnnTake would read. */
#ifndef PYACL_ACLNNOP_ACLNN_PUT_H
#define PYACL_ACLNNOP_ACLNN_PUT_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnInplacePutGetWorkspaceSize(aclTensor* selfRef, const aclTensor* index,
                                            const aclTensor* source, bool accumulate,
                                            uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnInplacePut(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                            aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
