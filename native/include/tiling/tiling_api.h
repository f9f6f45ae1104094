// The host side of the high-level API: tilings, and the sizes of temporary buffers.
#pragma once

// CANN's header brings these in, and programs rely on that.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <iostream>

#include "pyacl/tiling/elementwise.h"
#include "pyacl/tiling/normalization.h"
#include "pyacl/tiling/quantization.h"
#include "pyacl/tiling/reorder.h"
#include "pyacl/tiling/softmax.h"
#include "tiling/platform/platform_ascendc.h"
