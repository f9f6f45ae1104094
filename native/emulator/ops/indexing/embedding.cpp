// aclnnEmbedding: a row of weight for each index.
#include "aclnnop/aclnn_embedding.h"
#include "ops/families/gather_slices.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

std::unique_ptr<OperatorPlan> plan_embedding(const Chip& chip, const Argument& weight_tensor,
                                             const Argument& indices, const Argument& out_tensor) {
  const GatherOperands given{chip, weight_tensor, indices, out_tensor};
  const Dims &weight = given.self.layout().shape, &index = given.index.layout().shape;
  const Dims& out = given.out.layout().shape;
  check_dtype(chip, given.self, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128});
  check_operands(given);
  check_rank(given.out);
  if (out.size() != index.size() + 1 || !std::equal(index.begin(), index.end(), out.begin())) {
    refuse("out has shape ", out, ", but must have that of indices, ", index,
           ", and one more axis");
  }
  auto plan = std::make_unique<GatherPlan>();
  if (!has_work(given)) return plan;
  // A device checks neither of these. A later step of stage one fails.
  if (weight.size() != 2) {
    fail(ACLNN_ERR_INNER_NULLPTR, "weight has shape ", weight, ", but must be 2-D");
  }
  const Slices slices{0, 1, index.size()};
  check_shape(given.out, result_shape(given, slices), ACLNN_ERR_INNER_NULLPTR);
  start_slices(*plan, given, slices);
  plan->choose_rule(given, {});
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnEmbedding,
             (const aclTensor* weight, const aclTensor* indices, const aclTensor* out),
             plan_embedding, Input{"weight", weight}, Input{"indices", indices}, Output{"out", out})
