// aclnnRoll: rotates some axes, or the flattened tensor.
#include "aclnnop/aclnn_roll.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

// A shift cuts its axis into two pieces, which change places.
void copy_rolled(CompositePlan& plan, const View& to, const View& from, const Dims& shifts,
                 size_t axis = 0) {
  if (to.is_empty() || axis == shifts.size()) return plan.copy(to, from);
  const int64_t size = to.shape[axis], moved = (shifts[axis] % size + size) % size,
                rest = size - moved;
  copy_rolled(plan, to.narrowed(axis, moved, rest), from.narrowed(axis, 0, rest), shifts, axis + 1);
  copy_rolled(plan, to.narrowed(axis, 0, moved), from.narrowed(axis, rest, moved), shifts,
              axis + 1);
}

Composite plan_roll(const Chip& chip, const Argument& self, const aclIntArray* shift_array,
                    const aclIntArray* dim_array, const Argument& out) {
  const Dims shifts = integers_in(shift_array, "shifts"), dims = integers_in(dim_array, "dims");
  if (!chip.is_a2_or_later() || self.layout().dtype != ACL_INT16) {
    check_dtype(chip, self, {ACL_UINT32}, {ACL_COMPLEX64});
  }
  check_like(out, self);
  if (shifts.size() != std::max<size_t>(dims.size(), 1)) {
    refuse("shifts is ", shifts, " and dims is ", dims,
           ", but there must be a shift for each axis, or one without any");
  }
  auto plan = new_composite(chip, shifts);
  plan->attributes.insert(plan->attributes.end(), dims.begin(), dims.end());
  if (self.layout().is_empty()) return plan;

  const View source = plan->input_apart_from(out, self), result = plan->output(out);
  if (dims.empty()) {
    const Dims flat{source.elements()};
    const View rolled = result.is_dense() ? result : plan->temporary(result.shape, result.dtype);
    copy_rolled(*plan, rolled.reshaped(flat), plan->flattened(source), shifts);
    if (!result.is_dense()) plan->copy(result, rolled);
    return plan;
  }
  check_rank_between(self, 1, kMaxRank);
  Dims totals(source.rank());
  for (size_t i = 0; i < dims.size(); ++i) {
    const size_t axis = check_dim(dims[i], self);
    totals[axis] += shifts[i] % source.shape[axis];
  }
  copy_rolled(*plan, result, source, totals);
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnRoll,
             (const aclTensor* x, const aclIntArray* shifts, const aclIntArray* dims,
              aclTensor* out),
             plan_roll, Input{"x", x}, shifts, dims, Output{"out", out})
