// aclnnCat: joins tensors along one axis.
#include "aclnnop/aclnn_cat.h"
#include "ops/families/copies.h"
#include "ops/framework/stages.h"
#include "ops/framework/tasks.h"

using namespace emu;

namespace {

class CatPlan final : public OperatorPlan {
 public:
  struct Part {
    size_t tensor;
    int64_t byte_offset;  // In `out`.
    CopyProblem copy;
  };

  std::unique_ptr<Work> bind(const char* name,
                             const std::vector<std::byte*>& first) const override {
    std::byte* const out = first[first.size() - 2];
    Works copies;
    for (const Part& part : parts) {
      copies.push_back(new_copy_work(name, part.copy, first[part.tensor],
                                     out ? out + part.byte_offset : nullptr));
    }
    return side_by_side(name, std::move(copies));
  }

  std::vector<Part> parts;
};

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

std::unique_ptr<OperatorPlan> plan_cat(const Chip& chip, const std::vector<Argument>& tensors,
                                       int64_t dim, const Argument& out) {
  auto plan = std::make_unique<CatPlan>();
  plan->attributes = {dim};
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
  plan_views(chip, *plan, {}, out);
  Layout part = out.layout();
  int64_t start = 0;
  for (const Argument* member : members) {
    const Layout& layout = member->layout();
    if (layout.is_empty()) continue;
    plan_input(*plan, *member, true);
    part.shape = layout.shape;
    const int64_t offset = saturating_multiply(start, part.strides[axis]);
    plan->parts.push_back({size_t(member - tensors.data()),
                           saturating_multiply(offset, item_size(part.dtype)),
                           {layout, part}});
    start += layout.shape[axis];
  }
  return plan;
}

}  // namespace

aclnnStatus aclnnCatGetWorkspaceSize(const aclTensorList* tensors, int64_t dim, aclTensor* out,
                                     uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnCat", size, executor};
  const auto plan = [dim](const Chip& chip, const auto& members, const Argument& result) {
    return plan_cat(chip, members, dim, result);
  };
  return stage.plan_list(plan, "tensors", tensors, Output{"out", out});
}
EMU_STAGE_TWO(aclnnCat)
