// The inner loops of arithmetic on two operands.
#pragma once

#include "ops/framework/elementwise.h"

namespace emu {

// a + numbers[0] * b.
Arithmetic scaled_sum_loop(aclDataType dtype);
Arithmetic product_loop(aclDataType dtype);
// Null for integers.
Arithmetic quotient_loop(aclDataType dtype);

}  // namespace emu
