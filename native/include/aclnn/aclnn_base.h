/* Start-up of the operator library. aclInit and aclFinalize cover both calls. */
#ifndef PYACL_ACLNN_ACLNN_BASE_H
#define PYACL_ACLNN_ACLNN_BASE_H

#include "aclnn/acl_meta.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnInit(const char* configPath);
aclnnStatus aclnnFinalize(void);

#ifdef __cplusplus
}
#endif

#endif
