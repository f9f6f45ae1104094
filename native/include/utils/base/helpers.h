// Where CANN 9.2 declares asc_vf_call. Earlier releases have no such header.
#pragma once

#include "pyacl/simd/vf_call.h"
