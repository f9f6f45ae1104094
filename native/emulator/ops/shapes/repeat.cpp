// aclnnRepeat: tiles a tensor.
#include "aclnnop/aclnn_repeat.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

Composite plan_repeat(const Chip& chip, const Argument& self, const aclIntArray* array,
                      const Argument& out) {
  const Dims repeats = integers_in(array, "repeats");
  check_any_number(chip, self, {ACL_HIFLOAT8, ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN});
  check_same_dtype(out, self);
  check_rank(self);
  Dims tile = self.layout().shape;
  if (repeats.size() < tile.size() || repeats.size() > kMaxRank) {
    refuse("repeats is ", repeats, ", but must have ", tile.size(), " to ", kMaxRank, " entries");
  }
  tile.insert(tile.begin(), repeats.size() - tile.size(), 1);
  Dims shape = tile;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (repeats[axis] < 0) refuse("repeats is ", repeats, ", but none can be negative");
    shape[axis] = saturating_multiply(shape[axis], repeats[axis]);
  }
  check_shape(out, shape);
  auto plan = new_composite(chip, repeats);
  if (out.layout().is_empty()) return plan;

  View source = plan->input(self).broadcast_to(tile), result = plan->output(out);
  for (size_t axis = tile.size(); axis-- > 0;) {
    source = source.with_axis(axis, repeats[axis]);
    result = result.split(axis, repeats[axis], tile[axis]);
  }
  plan->copy(result, source);
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnRepeat, (const aclTensor* self, const aclIntArray* repeats, aclTensor* out),
             plan_repeat, Input{"self", self}, repeats, Output{"out", out})
