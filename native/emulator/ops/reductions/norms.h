// Vector norms of any order.
#pragma once

#include "ops/families/reductions.h"
#include "ops/framework/promotion.h"

namespace emu {

Plan plan_norm(const Chip& chip, const Argument& self, const Scalar& order, const ReducedAxes& axes,
               const Argument& out);

}  // namespace emu
