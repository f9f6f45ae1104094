// aclnnTake: one element of the flattened self for each index.
#include "aclnnop/aclnn_take.h"
#include "ops/families/gather_plan.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

// The axes of a view, merged where they step through memory as one. There is at least one.
std::vector<Axis> merged_axes(const Layout& view) {
  std::vector<Axis> axes;
  for (size_t next = 0; next < view.rank(); ++next) {
    const Axis axis{view.shape[next], view.strides[next]};
    if (axis.size == 1) continue;
    if (!axes.empty() && axes.back().stride == saturating_multiply(axis.size, axis.stride)) {
      axes.back() = {saturating_multiply(axes.back().size, axis.size), axis.stride};
    } else {
      axes.push_back(axis);
    }
  }
  if (axes.empty()) axes.push_back({1, 1});
  return axes;
}

std::unique_ptr<OperatorPlan> plan_take(const Chip& chip, const Argument& self_tensor,
                                        const Argument& index_tensor, const Argument& out) {
  const GatherOperands given{chip, self_tensor, index_tensor, out};
  const Layout &self = given.self.layout(), &index = given.index.layout();
  check_selectable(given);
  check_same_dtype(given.out, given.self);
  check_index_dtype(given.index);
  check_sizes(given.self);
  check_rank(given.index);
  check_shape(given.out, index.shape);
  auto plan = std::make_unique<GatherPlan>();
  if (index.is_empty()) return plan;
  if (self.is_empty()) refuse("self of shape ", self.shape, " has nothing to take");

  GatherProblem& problem = plan->start(given);
  problem.addressing = Addressing::kFlat;
  problem.axes = merged_axes(self);
  for (size_t i = 0; i < index.rank(); ++i) {
    problem.nest.add({index.shape[i], 0, index.strides[i], given.out.layout().strides[i]});
  }
  problem.nest.merge();
  plan->choose_rule(given, zeros_on_950(chip, true));
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnTake, (const aclTensor* self, const aclTensor* index, aclTensor* out), plan_take,
             Input{"self", self}, Input{"index", index}, Output{"out", out})
