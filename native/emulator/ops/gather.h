// Stage one of aclnnGather: its rules, its workspace, and what an index may be on each chip.
#pragma once

#include "device/chip.h"
#include "ops/executor.h"

namespace emu {

std::unique_ptr<OperatorPlan> plan_gather(const Chip& chip, const Layout& self, int64_t dim,
                                          const Layout& index, const Layout& out);

}  // namespace emu
