// aclnnCat: joins tensors along one axis.
#include "aclnnop/aclnn_cat.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

void check_joined_dtype(const Chip& chip, const Argument& tensor) {
  const auto is_supported = [&](aclDataType dtype) {
    return is_usual(chip, dtype, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64},
                    {ACL_UINT16, ACL_UINT32, ACL_UINT64, ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN,
                     ACL_FLOAT8_E8M0, ACL_HIFLOAT8}) ||
           (chip.arch == Arch::k310B && dtype == ACL_BF16);
  };
  check_dtype_by(is_supported, chip, tensor.name, tensor.layout().dtype);
}

// Returns the shape of the result.
Dims check_members(const Chip& chip, const std::vector<const Argument*>& members, size_t axis,
                   const Argument& out) {
  const Layout& first = members[0]->layout();
  Dims shape = first.shape;
  shape[axis] = 0;
  aclDataType common = first.dtype;
  for (const Argument* member : members) {
    const Layout& layout = member->layout();
    check_joined_dtype(chip, *member);
    check_rank(*member);
    common = promote(common, layout.dtype);
    Dims others = layout.shape;
    if (others.size() == shape.size()) others[axis] = first.shape[axis];
    if (others != first.shape) {
      refuse("tensors has shapes ", first.shape, " and ", layout.shape,
             ", which may differ only on axis ", axis);
    }
    if (layout.format != out.layout().format) refuse("tensors and out must all have one format");
    shape[axis] = saturating_add(shape[axis], layout.shape[axis]);
  }
  check_joined_dtype(chip, out);
  check_public_format(out);
  if (common == ACL_COMPLEX128) refuse("tensors would be joined as complex128, which no chip does");
  if (common != out.layout().dtype) check_cast(common, out);
  return shape;
}

Composite plan_cat(const Chip& chip, const std::vector<Argument>& tensors, int64_t dim,
                   const Argument& out) {
  auto plan = new_composite(chip, {dim});
  // As in torch, a tensor of shape [0] fits any others.
  std::vector<const Argument*> members;
  for (const Argument& tensor : tensors) {
    if (tensor.layout().shape != Dims{0}) members.push_back(&tensor);
  }
  if (members.empty()) return plan;
  if (members[0]->layout().rank() == 0)
    refuse("tensors are 0-d, so there is no axis to join along");
  const size_t axis = check_dim(dim, *members[0]);
  const Dims shape = check_members(chip, members, axis, out);
  if (std::count(shape.begin(), shape.end(), 0)) return plan;

  check_shape(out, shape);
  const View result = plan->output(out);
  int64_t start = 0;
  for (const Argument* member : members) {
    const View part = plan->input(*member);
    plan->copy(result.narrowed(axis, start, part.shape[axis]), part);
    start += part.shape[axis];
  }
  plan->has_independent_steps = true;
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnCat, (const aclTensorList* tensors, int64_t dim, aclTensor* out), plan_cat,
             InputList{"tensors", tensors}, dim, Output{"out", out})
