// Stage one of aclnnCast.
#pragma once

#include "device/chip.h"
#include "ops/executor.h"

namespace emu {

// Whether the chip casts between `dtype` and every other dtype for which this holds.
bool casts_freely(const Chip& chip, aclDataType dtype);

std::unique_ptr<OperatorPlan> plan_cast(const Chip& chip, const Argument& self, aclDataType dtype,
                                        const Argument& out);

}  // namespace emu
