/* out[i] = x[i] + scalars[i]. */
#ifndef PYACL_ACLNNOP_ACLNN_FOREACH_ADD_SCALAR_LIST_H
#define PYACL_ACLNNOP_ACLNN_FOREACH_ADD_SCALAR_LIST_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnForeachAddScalarListGetWorkspaceSize(const aclTensorList* x,
                                                      const aclScalarList* scalars,
                                                      const aclTensorList* out,
                                                      uint64_t* workspaceSize,
                                                      aclOpExecutor** executor);
aclnnStatus aclnnForeachAddScalarList(void* workspace, uint64_t workspaceSize,
                                      aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
