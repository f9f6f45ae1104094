// Runs of elements from one dtype to another.
#pragma once

#include "ops/framework/layout.h"

namespace emu {

// Steps count elements.
using Conversion = void (*)(const void* from, int64_t from_step, void* to, int64_t to_step,
                            int64_t count);

// Null for an 8-bit float, unless the other is the same, float32, float16 or bfloat16.
Conversion conversion(aclDataType from, aclDataType to);

}  // namespace emu
