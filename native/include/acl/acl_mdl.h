/* CANN 8.1 declares graph capture under this name, and 9.x in acl_rt.h. */
#ifndef PYACL_ACL_ACL_MDL_H
#define PYACL_ACL_ACL_MDL_H

#if __has_include(<third_party/acl/inc/acl/acl_mdl.h>)
#include <third_party/acl/inc/acl/acl_mdl.h>
#else

#include "acl/acl_rt.h"

#endif
#endif
