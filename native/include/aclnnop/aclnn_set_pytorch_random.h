/* With 1, the 950 draws its random numbers as torch does on a GPU. It holds for the process. */
#ifndef PYACL_ACLNNOP_ACLNN_SET_PYTORCH_RANDOM_H
#define PYACL_ACLNNOP_ACLNN_SET_PYTORCH_RANDOM_H

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnSetPytorchRandom(int32_t pytorchRandom); /* 9.x */

#ifdef __cplusplus
}
#endif

#endif
