// The SIMT API. It is empty on dav-2201, so that using any of it is an error there.
#pragma once

#if __NPU_ARCH__ == 3510
#include "pyacl/simt/addresses.h"
#include "pyacl/simt/atomics.h"
#include "pyacl/simt/conversions.h"
#include "pyacl/simt/intrinsics.h"
#include "pyacl/simt/math.h"
#include "pyacl/simt/warp.h"
#include "simt_api/math_constants.h"
#include "simt_api/vector_functions.h"
#include "utils/debug/asc_assert.h"
#include "utils/debug/asc_time.h"
#endif
