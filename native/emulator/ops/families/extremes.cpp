#include "ops/families/extremes.h"

#include "ops/families/extremes_work.h"
#include "ops/framework/rules.h"

namespace emu {
namespace {

// What these two operators return when a step after their own checks fails.
constexpr aclError kFailedStep = ACLNN_ERR_PARAM_NULLPTR;

class ExtremesPlan final : public OperatorPlan {
 public:
  std::unique_ptr<Work> bind(const char* name,
                             const std::vector<std::byte*>& first) const override {
    if (!problem.has_values) return new_extremes_work(name, problem, first[0], nullptr, first[1]);
    return new_extremes_work(name, problem, first[0], first[1], first[2]);
  }

  ExtremesProblem problem;
};

void check_comparable(const Chip& chip, const Argument& self) {
  const auto is_supported = [&](aclDataType dtype) {
    return is_one_of(dtype, {ACL_FLOAT, ACL_FLOAT16, ACL_INT64, ACL_BOOL}) ||
           (chip.is_a2_or_later() && dtype == ACL_BF16) ||
           (chip.traits().is_regbase && dtype == ACL_INT32);
  };
  check_dtype_by(is_supported, chip, self.name, self.layout().dtype);
}

// Returns the dtype in which the kernel counts. Before the 950 that is int32, and a cast follows.
aclDataType check_positions(const Chip& chip, const Layout& indices, int64_t length) {
  const bool is_950 = chip.traits().is_regbase;
  if (is_950 ? !is_one_of(indices.dtype, {ACL_INT32, ACL_INT64})
             : !casts_freely(chip, indices.dtype)) {
    fail(kFailedStep, "indices has dtype ", dtype_name(indices.dtype), "; use int32 or int64");
  }
  const aclDataType counted = is_950 ? indices.dtype : ACL_INT32;
  if (counted == ACL_INT32 && length - 1 > INT32_MAX) {
    refuse("self has ", length, " elements along dim, but ", chip.name,
           " would count them in int32; reduce it in parts");
  }
  return counted;
}

void check_reduced_shape(const Argument& output, const Layout& self, size_t axis, bool keepdim) {
  Dims shape = at_least_1d(self.shape);
  shape[axis] = 1;
  if (!keepdim) shape.erase(shape.begin() + axis);
  check_result_shape(output, shape);
}

ExtremesProblem search_along(size_t axis, bool keepdim, const Layout& input, const Layout& values,
                             const Layout& positions, Extreme which, bool rounds_int64) {
  ExtremesProblem problem;
  problem.length = at_least_1d(input.shape)[axis];
  problem.stride = problem.length == 1 ? 1 : input.strides[axis];
  problem.which = which;
  problem.kernels = extremes_kernels(input.dtype, rounds_int64);
  problem.store_positions = conversion(ACL_INT64, positions.dtype);
  problem.item_size = item_size(input.dtype);
  problem.index_size = item_size(positions.dtype);
  for (size_t from = 0; from < input.rank(); ++from) {
    if (from == axis || input.shape[from] == 1) continue;
    const size_t to = from > axis && !keepdim ? from - 1 : from;
    problem.nest.add(
        {input.shape[from], input.strides[from], positions.strides[to], values.strides[to]});
  }
  problem.nest.merge();
  return problem;
}

}  // namespace

std::unique_ptr<OperatorPlan> plan_extreme(const Chip& chip, const Argument& self, int64_t dim,
                                           bool keepdim, const Argument& out,
                                           const Argument& indices, Extreme which) {
  const Layout &input = self.layout(), &values = out.layout(), &positions = indices.layout();
  check_comparable(chip, self);
  check_same_dtype(out, self);
  for (const Argument* tensor : {&self, &out, &indices}) {
    check_rank(*tensor);
    check_public_format(*tensor);
  }
  const size_t axis = check_dim(dim, self);
  auto plan = std::make_unique<ExtremesPlan>();
  plan->attributes = {dim, keepdim};
  if (input.is_empty()) return plan;

  plan->workspace_bytes = kLeastWorkspace;
  plan_input(*plan, self, true, kFailedStep);
  const aclDataType counted = check_positions(chip, positions, at_least_1d(input.shape)[axis]);
  for (const Argument* output : {&indices, &out}) {
    check_reduced_shape(*output, input, axis, keepdim);
    plan_output(chip, *plan, *output, kFailedStep);
  }

  const bool rounds_int64 = input.dtype == ACL_INT64 && chip.traits().rounds_int64_extremes;
  if (rounds_int64 || input.dtype == ACL_BOOL) {
    plan->workspace_bytes += temporary_bytes(input, ACL_FLOAT) + temporary_bytes(values, ACL_FLOAT);
  }
  if (counted != positions.dtype) plan->workspace_bytes += temporary_bytes(positions, counted);
  plan->cacheable = !rounds_int64;  // Those casts run on the AI CPU.

  plan->problem = search_along(axis, keepdim, input, values, positions, which, rounds_int64);
  return plan;
}

std::unique_ptr<OperatorPlan> plan_arg_extreme(const Chip& chip, const Argument& self, int64_t dim,
                                               bool keepdim, const Argument& out, Extreme which) {
  const Layout &input = self.layout(), &positions = out.layout();
  if (which == Extreme::kMin) check_number(chip, self, {ACL_DOUBLE, ACL_INT16});
  check_number(chip, self, {ACL_DOUBLE, ACL_INT16}, {ACL_UINT16});
  check_rank(self);
  check_rank(out);
  const size_t axis = check_dim(dim, self);
  auto plan = std::make_unique<ExtremesPlan>();
  plan->attributes = {dim, keepdim};
  if (input.is_empty() || positions.is_empty()) return plan;

  check_index_dtype(out);
  check_reduced_shape(out, input, axis, keepdim);
  plan_views(chip, *plan, {&self}, out);
  plan->problem = search_along(axis, keepdim, input, positions, positions, which, false);
  plan->problem.has_values = false;
  return plan;
}

}  // namespace emu
