// aclnnGatherV2: a slice of self for each index, along one axis.
#include "aclnnop/aclnn_gather_v2.h"
#include "ops/families/gather_slices.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

std::unique_ptr<OperatorPlan> plan_gather_v2(const Chip& chip, const Argument& self, int64_t dim,
                                             const Argument& index, const Argument& out) {
  const GatherOperands given{chip, self, index, out};
  check_dtype(chip, given.self, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128},
              {ACL_UINT16});
  check_operands(given);
  const Slices slices = along(given, check_dim(dim, given.self));
  check_shape(given.out, result_shape(given, slices));
  auto plan = std::make_unique<GatherPlan>();
  plan->attributes = {dim};
  if (!has_work(given)) return plan;
  start_slices(*plan, given, slices);
  plan->choose_rule(given, zeros_on_950(chip, true));
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnGatherV2,
             (const aclTensor* self, int64_t dim, const aclTensor* index, aclTensor* out),
             plan_gather_v2, Input{"self", self}, dim, Input{"index", index}, Output{"out", out})
