/* CANN 8.1 declares graph capture under this name, and 9.x in acl_rt.h. */
#ifndef PYACL_ACL_ACL_MDL_H
#define PYACL_ACL_ACL_MDL_H

#include "acl/acl_rt.h"

#endif
