// aclnnIndexSelect: a slice of self for each index of a vector.
#include "aclnnop/aclnn_index_select.h"
#include "ops/families/gather_slices.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

std::unique_ptr<OperatorPlan> plan_index_select(const Chip& chip, const Argument& self_tensor,
                                                int64_t dim, const Argument& index_tensor,
                                                const Argument& out) {
  const GatherOperands given{chip, self_tensor, index_tensor, out};
  const Layout &self = given.self.layout(), &index = given.index.layout();
  check_selectable(given);
  check_operands(given);
  if (index.rank() > 1) refuse("index has shape ", index.shape, ", but must be 0-d or 1-D");
  const Slices slices = along(given, check_dim(dim, given.self));
  const Dims shape = result_shape(given, slices);
  if (self.storage_elements() != 0 && index.storage_elements() != 0) check_shape(given.out, shape);
  auto plan = std::make_unique<GatherPlan>();
  plan->attributes = {dim};
  if (!has_work(given)) return plan;
  check_shape(given.out, shape, ACLNN_ERR_INNER_NULLPTR);
  start_slices(*plan, given, slices);
  plan->choose_rule(given, zeros_on_950(chip, false));
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnIndexSelect,
             (const aclTensor* self, int64_t dim, const aclTensor* index, aclTensor* out),
             plan_index_select, Input{"self", self}, dim, Input{"index", index}, Output{"out", out})
