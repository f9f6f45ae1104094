// aclnnConstantPadNd: pads the ends of axes with a value, or crops them.
#include "aclnnop/aclnn_constant_pad_nd.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

Composite plan_pad(const Chip& chip, const Argument& self, const aclIntArray* array,
                   const aclScalar* filler, const Argument& out) {
  const Dims pad = integers_in(array, "pad");
  const Scalar value = scalar_in(filler, "value");
  if (chip.traits().is_regbase &&
      is_one_of(self.layout().dtype, {ACL_HIFLOAT8, ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN,
                                      ACL_FLOAT8_E8M0, ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2})) {
    refuse_as_gap("the padding of 8-bit and 4-bit floats");
  }
  check_any_number(chip, self);
  check_same_dtype(out, self);
  auto plan = new_composite(chip, pad);
  View kept = plan->input(self);
  if (pad.size() % 2 || pad.size() > 2 * kept.rank()) {
    refuse("pad is ", pad, ", but must have a pair for each of at most ", kept.rank(), " axes");
  }
  Dims shape = kept.shape, starts(kept.rank());
  bool grows = false, empties = false;
  for (size_t i = 0; i < pad.size(); i += 2) {
    const size_t axis = kept.rank() - 1 - i / 2;
    const int64_t size = shape[axis], before = pad[i], after = pad[i + 1];
    if (std::min(before, after) < -size || (before < 0 && after < 0 && size + before < -after)) {
      refuse("pad is ", pad, ", which crops more than axis ", axis, " of size ", size, " has");
    }
    const int64_t cut = -std::min<int64_t>(before, 0);
    kept = kept.narrowed(axis, cut, size - cut + std::min<int64_t>(after, 0));
    starts[axis] = before + cut;
    shape[axis] = saturating_add(saturating_add(size, before), after);
    grows |= before > 0 || after > 0;
    empties |= shape[axis] == 0;
  }
  if (grows && empties) refuse("pad is ", pad, ", which both pads and leaves an axis empty");
  check_shape(out, shape);
  View inner = plan->output(out);
  if (grows) plan->fill(inner, value);
  for (size_t axis = 0; axis < kept.rank(); ++axis) {
    inner = inner.narrowed(axis, starts[axis], kept.shape[axis]);
  }
  plan->copy(inner, kept);
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnConstantPadNd,
             (const aclTensor* self, const aclIntArray* pad, const aclScalar* value,
              aclTensor* out),
             plan_pad, Input{"self", self}, pad, value, Output{"out", out})
