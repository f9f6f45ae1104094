// An operator that runs the plans of others, one after another.
#pragma once

#include "ops/framework/executor.h"

namespace emu {

class SequencePlan final : public OperatorPlan {
 public:
  // `tensors` says which of this operator's tensors the step has: its inputs, then its outputs.
  void add(Plan step, std::vector<size_t> tensors);

  std::unique_ptr<Work> bind(const char* name, const std::vector<std::byte*>& first) const override;

 private:
  std::vector<std::pair<Plan, std::vector<size_t>>> steps_;
};

}  // namespace emu
