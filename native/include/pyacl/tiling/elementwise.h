// The sizes of the temporary buffers of the maths functions and activations.
#pragma once

#include "pyacl/tiling/common.h"

namespace pyacl::host {

void GetSigmoidMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource,
                             uint32_t& maxValue, uint32_t& minValue);

}  // namespace pyacl::host
