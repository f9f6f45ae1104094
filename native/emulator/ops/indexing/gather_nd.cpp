// aclnnGatherNd: a slice of self for each set of coordinates.
#include "aclnnop/aclnn_gather_nd.h"
#include "ops/families/gather_slices.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

std::unique_ptr<OperatorPlan> plan_gather_nd(const Chip& chip, const Argument& self_tensor,
                                             const Argument& indices, bool wraps_negative,
                                             const Argument& out) {
  const GatherOperands given{chip, self_tensor, indices, out};
  const Layout &self = given.self.layout(), &index = given.index.layout();
  check_dtype(chip, given.self, {}, {ACL_DOUBLE, ACL_INT16, ACL_UINT16, ACL_UINT32, ACL_UINT64});
  check_operands(given);
  if (self.rank() == 0 || index.rank() == 0) {
    refuse("self and indices have shapes ", self.shape, " and ", index.shape,
           ", but neither can be 0-d");
  }
  const auto coordinates = static_cast<size_t>(index.shape.back());
  if (coordinates < 1 || coordinates > self.rank()) {
    refuse("indices has shape ", index.shape, ", but its last size must lie in [1, ", self.rank(),
           "] for self of shape ", self.shape);
  }
  const Slices slices{0, coordinates, index.rank() - 1};
  check_shape(given.out, result_shape(given, slices));
  auto plan = std::make_unique<GatherPlan>();
  plan->attributes = {wraps_negative};
  if (!has_work(given)) return plan;
  start_slices(*plan, given, slices).rule = zeros_on_950(chip, wraps_negative);
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnGatherNd,
             (const aclTensor* self, const aclTensor* indices, bool wraps_negative, aclTensor* out),
             plan_gather_nd, Input{"self", self}, Input{"indices", indices}, wraps_negative,
             Output{"out", out})
