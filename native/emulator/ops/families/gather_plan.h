// The plan that every operator of the gather family makes.
#pragma once

#include "device/chip.h"
#include "ops/families/gather_work.h"
#include "ops/framework/executor.h"

namespace emu {

struct GatherOperands {
  const Chip& chip;
  const Argument& self;
  const Argument& index;
  const Argument& out;
};

class GatherPlan : public OperatorPlan {
 public:
  // Checks the views and returns the problem, for the caller to add its loops, axes and rule.
  GatherProblem& start(const GatherOperands& given);

  // Operators that share the device's GatherV2 kernels: before the 950, wide types go to the AI
  // CPU, which has its own rule. Elsewhere `on_ai_core` holds.
  void choose_rule(const GatherOperands& given, IndexRule on_ai_core);

  std::unique_ptr<Work> bind(const char* name, const std::vector<std::byte*>& first) const override;

 private:
  std::shared_ptr<GatherProblem> problem_;
};

// The 950 gives zeros for an index that is out of range. Other chips give nothing defined.
inline IndexRule zeros_on_950(const Chip& chip, bool wraps_negative) {
  return {wraps_negative, chip.traits().is_regbase};
}

// The dtypes and formats of aclnnIndexSelect and aclnnTake.
void check_selectable(const GatherOperands& given);

}  // namespace emu
