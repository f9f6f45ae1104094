// What the control register and the DEQSCALE register mean for the instructions of a block.
#pragma once

#include "pyacl/simd/runtime/conversion.h"

namespace pyacl::simd {

// Whether arithmetic on this type saturates: a float then gives no infinity and no NaN.
bool arithmetic_saturates(Type type);

// `as_asked` is the instruction's own choice, which the control register may override.
Saturation cast_saturation(Type from, Type to, bool as_asked);

// round_to_whole, with the control register's saturation.
void truncate_values(Type type, RoundMode mode, void* dst, const void* src, size_t count);

// That of SetDeqScale(half). Faults, naming `api`, if the block has set none.
half deq_scale(const char* api);

}  // namespace pyacl::simd
