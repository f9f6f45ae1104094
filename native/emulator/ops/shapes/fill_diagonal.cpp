// aclnnInplaceFillDiagonal: fills the places whose coordinates are all equal.
#include "aclnnop/aclnn_fill_diagonal.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

void check_fits(const Scalar& value, aclDataType dtype) {
  if (kind_of(value.dtype) == Kind::kComplex) refuse("fillValue is complex, but must be real");
  const double given = number_in(value, "fillValue").floating.real(),
               stored = number_as(value, dtype).floating.real();
  const bool overflows = kind_of(dtype) == Kind::kInteger
                             ? stored != std::trunc(given)
                             : std::isinf(stored) && !std::isinf(given);
  if (overflows) refuse("fillValue is ", given, ", which does not fit ", dtype_name(dtype));
}

Composite plan_fill_diagonal(const Chip& chip, const Argument& self, const aclScalar* filler,
                             bool wraps, const Argument& out) {
  const Scalar value = scalar_in(filler, "fillValue");
  check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16});
  check_rank_between(self, 2, kMaxRank);
  const Dims& shape = self.layout().shape;
  if (shape.size() > 2 && shape != Dims(shape.size(), shape[0])) {
    refuse("selfRef has shape ", shape, ", but more than two axes must have one size");
  }
  check_fits(value, self.layout().dtype);
  auto plan = new_composite(chip, {wraps});
  if (self.layout().is_empty()) return plan;

  const View whole = plan->output(out);
  int64_t step = 0;
  for (const int64_t stride : whole.strides) step = saturating_add(step, stride);
  // In a tall matrix the diagonal starts again after one row without it.
  const int64_t period = saturating_add(shape[1], 1), full = wraps ? shape[0] / period : 0,
                rest = std::min(shape[0] - full * period, shape[1]);
  plan->fill(whole.split(0, full, period).along(0).with_axis(1, shape[1], step), value);
  plan->fill(whole.narrowed(0, full * period, 0).element().with_axis(0, rest, step), value);
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnInplaceFillDiagonal,
             (aclTensor * selfRef, const aclScalar* fill_value, bool wrap), plan_fill_diagonal,
             Input{"selfRef", selfRef}, fill_value, wrap, Output{"selfRef", selfRef})
