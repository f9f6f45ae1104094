// aclnnFlip: reverses some axes.
#include "aclnnop/aclnn_flip.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

Composite plan_flip(const Chip& chip, const Argument& self, const aclIntArray* array,
                    const Argument& out) {
  const Dims dims = integers_in(array, "dims");
  check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128},
              {ACL_UINT16, ACL_UINT32, ACL_UINT64});
  check_like(out, self);
  auto plan = new_composite(chip, dims);
  View source = plan->input_apart_from(out, self).with_an_axis();
  bool is_flipped[kMaxRank] = {};
  for (const int64_t dim : dims) {
    const size_t axis = check_dim(dim, self);
    if (std::exchange(is_flipped[axis], true))
      refuse("dims is ", dims, ", which repeats axis ", axis);
    source = source.flipped(axis);
  }
  plan->copy(plan->output(out).with_an_axis(), source);
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnFlip, (const aclTensor* self, const aclIntArray* dims, aclTensor* out), plan_flip,
             Input{"self", self}, dims, Output{"out", out})
