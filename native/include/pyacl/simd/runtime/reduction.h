// Reductions on UB.
#pragma once

#include "pyacl/simd/operands.h"

namespace pyacl::simd {

void reduce(Op op, Type type, void* dst, const void* src, void* scratch, int64_t count,
            bool with_index);

}  // namespace pyacl::simd
