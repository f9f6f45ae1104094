#include "ops/families/reductions.h"

#include "ops/families/copies.h"

namespace emu {
namespace {

class ReductionPlan final : public OperatorPlan {
 public:
  std::unique_ptr<Work> bind(const char* name,
                             const std::vector<std::byte*>& first) const override {
    if (fill) return new_copy_work(name, *fill, nullptr, first[1]);
    return new_reduction_work(name, problem, first[0], first[1], first[2]);
  }

  std::shared_ptr<const ReductionProblem> problem;
  std::optional<CopyProblem> fill;  // For an empty input.
};

}  // namespace

ReducedAxes::ReducedAxes(const Argument& self, const aclIntArray* dims, bool keepdim)
    : ReducedAxes(self, registry<aclIntArray>().get(dims, "dim")->items, keepdim) {}

ReducedAxes::ReducedAxes(const Argument& self, const Dims& dims, bool keepdim)
    : named(dims), keepdim(keepdim) {
  check_rank(self);
  const Dims& sizes = self.layout().shape;
  is_reduced.assign(at_least_1d(sizes).size(), named.empty());
  for (const int64_t dim : named) {
    const size_t axis = check_dim(dim, self);
    if (is_reduced[axis]) refuse("dim is ", named, ", which names axis ", axis, " twice");
    is_reduced[axis] = true;
  }
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if (keepdim || !is_reduced[axis]) shape.push_back(is_reduced[axis] ? 1 : sizes[axis]);
  }
}

std::unique_ptr<OperatorPlan> plan_reduction(const Chip& chip, const Argument& self,
                                             const ReducedAxes& axes, aclDataType dtype,
                                             const Argument& out, Reduction which) {
  const Layout &input = self.layout(), &output = out.layout();
  auto plan = std::make_unique<ReductionPlan>();
  plan->attributes = axes.named;
  plan->attributes.insert(plan->attributes.end(), {axes.keepdim, dtype});
  check_rank(out);
  if (input.is_empty()) {
    if (which == Reduction::kMax || which == Reduction::kMin || output.is_empty()) return plan;
    check_dtype(chip, out, {ACL_DOUBLE, ACL_INT16});
    plan_views(chip, *plan, {}, out);
    plan->fill = filling(output, scalar_of(ACL_FLOAT, which == Reduction::kSum ? 0.0f : NAN));
    return plan;
  }

  check_result_shape(out, axes.shape);
  plan_views(chip, *plan, {&self}, out);
  Nest kept, reduced;
  for (size_t from = 0, to = 0; from < input.rank();
       to += axes.keepdim || !axes.is_reduced[from], ++from) {
    const int64_t size = input.shape[from], stride = input.strides[from];
    if (axes.is_reduced[from]) {
      reduced.add({size, stride, 0, stride});
    } else if (size != 1) {
      kept.add({size, stride, 0, output.strides[to]});
    }
  }
  kept.merge();
  reduced.merge();
  plan->problem = new_reduction(which, kept, reduced, input.dtype, dtype, output.dtype);
  plan->workspace_bytes += scratch_bytes(*plan->problem);
  if (dtype != input.dtype) plan->workspace_bytes += temporary_bytes(input, dtype);
  return plan;
}

std::unique_ptr<OperatorPlan> plan_sum(const Chip& chip, const Argument& self,
                                       const aclIntArray* dims, bool keepdim, aclDataType dtype,
                                       const Argument& out) {
  const ReducedAxes axes(self, dims, keepdim);
  for (const Argument* tensor : {&self, &out})
    check_dtype(chip, *tensor, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128});
  if (out.layout().dtype != dtype) {
    refuse("out has dtype ", dtype_name(out.layout().dtype), ", but dtype is ", dtype_name(dtype),
           "; they must be the same");
  }
  return plan_reduction(chip, self, axes, dtype, out, Reduction::kSum);
}

std::unique_ptr<OperatorPlan> plan_mean(const Chip& chip, const Argument& self,
                                        const aclIntArray* dims, bool keepdim, aclDataType dtype,
                                        const Argument& out) {
  const ReducedAxes axes(self, dims, keepdim);
  const auto is_supported = [&](aclDataType each) {
    return each != ACL_BOOL &&
           is_usual(chip, each, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128});
  };
  for (const Argument* tensor : {&self, &out})
    check_dtype_by(is_supported, chip, tensor->name, tensor->layout().dtype);
  check_dtype_by(is_supported, chip, "the mean", dtype);
  if (!can_cast(self.layout().dtype, dtype)) {
    refuse("self has dtype ", dtype_name(self.layout().dtype), ", which cannot be cast to dtype, ",
           dtype_name(dtype));
  }
  check_cast(dtype, out);
  return plan_reduction(chip, self, axes, dtype, out, Reduction::kMean);
}

std::unique_ptr<OperatorPlan> plan_limit(const Chip& chip, const Argument& self,
                                         const aclIntArray* dims, bool keepdim, const Argument& out,
                                         Reduction which) {
  return plan_limit_over(chip, self, ReducedAxes(self, dims, keepdim), out, which);
}

Plan plan_limit_over(const Chip& chip, const Argument& self, const ReducedAxes& axes,
                     const Argument& out, Reduction which) {
  check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16});
  check_same_dtype(out, self);
  for (const int64_t dim : axes.named) {
    if (at_least_1d(self.layout().shape)[check_dim(dim, self)] > 0) continue;
    refuse("self has shape ", self.layout().shape, ", so it has nothing to compare along dim ",
           dim);
  }
  check_shape(out, axes.shape);
  return plan_reduction(chip, self, axes, self.layout().dtype, out, which);
}

}  // namespace emu
