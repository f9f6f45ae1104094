// aclnnTopk and aclnnTopkV2: the k largest or smallest elements along one axis.
#include "aclnnop/aclnn_topk.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"
#include "ops/sorting/sorting.h"

using namespace emu;

namespace {

// Policy 1 asks that equal elements keep their order, as they always do here.
std::unique_ptr<OperatorPlan> plan_topk_v2(const Chip& chip, const Argument& self, int64_t k,
                                           int64_t dim, bool largest, bool sorted, int64_t policy,
                                           const Argument& values, const Argument& indices) {
  abi::require_release_9();
  if (policy != 0 && policy != 1) refuse("sortPolicy is ", policy, ", but must be 0 or 1");
  return plan_topk(chip, self, k, dim, largest, sorted, values, indices);
}

}  // namespace

EMU_OPERATOR(aclnnTopk,
             (const aclTensor* self, int64_t k, int64_t dim, bool largest, bool sorted,
              aclTensor* valuesOut, aclTensor* indicesOut),
             plan_topk, Input{"self", self}, k, dim, largest, sorted,
             Output{"valuesOut", valuesOut}, Output{"indicesOut", indicesOut})

EMU_OPERATOR(aclnnTopkV2,
             (const aclTensor* self, int64_t k, int64_t dim, bool largest, bool sorted,
              int64_t sort_policy, aclTensor* values_out, aclTensor* indices_out),
             plan_topk_v2, Input{"self", self}, k, dim, largest, sorted, sort_policy,
             Output{"valuesOut", values_out}, Output{"indicesOut", indices_out})
