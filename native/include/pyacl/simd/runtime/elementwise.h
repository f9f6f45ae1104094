// Element-wise instructions, on UB and on registers.
#pragma once

#include "pyacl/simd/operands.h"

namespace pyacl::simd {

void compute(const Operation& operation, int64_t count);
void compute(const Operation& operation, const Repeats& repeats);

void compute(const Operation& operation, const MaskBits& mask);

}  // namespace pyacl::simd
