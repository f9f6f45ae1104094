// aclnnNonzero and aclnnNonzeroV2: the coordinates of the elements that are not zero.
#include "aclnnop/aclnn_nonzero.h"
#include "aclnnop/aclnn_nonzero_v2.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

Composite plan_nonzero(const Chip& chip, const Argument& self, bool is_v2, const Argument& out) {
  if (is_v2 || chip.traits().is_regbase) {
    check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16, ACL_UINT16, ACL_UINT32, ACL_UINT64});
  } else {
    check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16});
  }
  check_dtype_among(chip, out, {ACL_INT64});
  check_rank(self);
  auto plan = new_composite(chip);
  if (self.layout().is_empty() || self.layout().rank() == 0) return plan;

  plan->run([is_v2, source = plan->input(self), result = plan->resizable(out)](Run& run) {
    const Dims positions = run.nonzero(source);
    const int64_t count = positions.size(), rank = source.rank();
    const View table = run.resize(result, is_v2 ? Dims{rank, count} : Dims{count, rank});
    Dims numbers(count * rank);
    for (int64_t i = 0; i < count; ++i) {
      for (int64_t axis = rank, rest = positions[i]; axis-- > 0; rest /= source.shape[axis]) {
        numbers[is_v2 ? axis * count + i : i * rank + axis] = rest % source.shape[axis];
      }
    }
    run.store(table, numbers);
  });
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnNonzero, (const aclTensor* self, aclTensor* out), plan_nonzero,
             Input{"self", self}, false, Output{"out", out})

EMU_OPERATOR(aclnnNonzeroV2, (const aclTensor* self, aclTensor* out), plan_nonzero,
             Input{"self", self}, true, Output{"out", out})
