/* The header that ACL programs include: start-up, versions and error text. */
#ifndef PYACL_ACL_ACL_H
#define PYACL_ACL_ACL_H

#if __has_include(<third_party/acl/inc/acl/acl.h>)
#include <third_party/acl/inc/acl/acl.h>
#else

#include "acl/acl_base.h"
#include "acl/acl_rt.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ACL_MAJOR_VERSION 1
#define ACL_MINOR_VERSION 17
#define ACL_PATCH_VERSION 0
#define ACL_PKG_VERSION_MAX_SIZE 128
#define ACL_PKG_VERSION_PARTS_MAX_SIZE 64

typedef enum aclCANNPackageName {
  ACL_PKG_NAME_CANN = 0,
  ACL_PKG_NAME_RUNTIME = 1,
  ACL_PKG_NAME_COMPILER = 2,
  ACL_PKG_NAME_HCCL = 3,
  ACL_PKG_NAME_TOOLKIT = 4,
  ACL_PKG_NAME_OPP = 5,
  ACL_PKG_NAME_OPP_KERNEL = 6,
  ACL_PKG_NAME_DRIVER = 7,
} aclCANNPackageName;

typedef struct aclCANNPackageVersion {
  char version[128];
  char majorVersion[64];
  char minorVersion[64];
  char releaseVersion[64];
  char patchVersion[64];
  char reserved[128];
} aclCANNPackageVersion;

aclError aclInit(const char* configPath);
aclError aclFinalize(void);
aclError aclFinalizeReference(uint64_t* remaining); /* 9.x */
aclError aclrtGetVersion(int32_t* major, int32_t* minor, int32_t* patch);
aclError aclsysGetCANNVersion(aclCANNPackageName package, aclCANNPackageVersion* version);
aclError aclsysGetVersionStr(char* package, char* version); /* 9.x */
const char* aclGetRecentErrMsg(void);

#ifdef __cplusplus
}
#endif

#endif
#endif
