// aclnnStack: joins tensors along a new axis.
#include "aclnnop/aclnn_stack.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

Composite plan_stack(const Chip& chip, const std::vector<Argument>& tensors, int64_t dim,
                     const Argument& out) {
  if (tensors.empty()) refuse("tensors is an empty list");
  Dims shape = tensors[0].layout().shape;
  aclDataType common = tensors[0].layout().dtype;
  check_any_number(chip, out);
  for (const Argument& member : tensors) {
    check_any_number(chip, member);
    common = promote(common, member.layout().dtype);
    if (member.layout().shape == shape) continue;
    refuse("tensors has shapes ", shape, " and ", member.layout().shape, ", which must be equal");
  }
  check_cast(common, out);
  const int64_t rank = shape.size() + 1, axis = dim < 0 ? dim + rank : dim;
  if (axis < 0 || axis >= rank)
    refuse("dim is ", dim, ", but must lie in [", -rank, ", ", rank - 1, "]");
  auto plan = new_composite(chip, {dim});
  if (tensors[0].layout().is_empty()) return plan;

  shape.insert(shape.begin() + axis, tensors.size());
  check_shape(out, shape);
  const View result = plan->output(out);
  for (size_t i = 0; i < tensors.size(); ++i) {
    plan->copy(result.narrowed(axis, i, 1).without(axis), plan->input(tensors[i]));
  }
  plan->has_independent_steps = true;
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnStack, (const aclTensorList* tensors, int64_t dim, aclTensor* out), plan_stack,
             InputList{"tensors", tensors}, dim, Output{"out", out})
