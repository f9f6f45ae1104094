// Printing tensors.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simd/types.h"

namespace pyacl::simd {

void dump_tensor(Space space, Type type, const void* data, uint32_t label, uint32_t count);

}  // namespace pyacl::simd
