#include "ops/sorting/sorting.h"

#include "ops/framework/rules.h"

namespace emu {
namespace {

class SortPlan final : public OperatorPlan {
 public:
  std::unique_ptr<Work> bind(const char* name,
                             const std::vector<std::byte*>& first) const override {
    if (!has_values) return new_sort_work(name, problem, {first[0], nullptr, first[1], first[2]});
    return new_sort_work(name, problem, {first[0], first[1], first[2], first[3]});
  }

  void set(const SortProblem& given) {
    problem = given;
    workspace_bytes += scratch_bytes(problem);
  }

  SortProblem problem;
  bool has_values = false;
};

}  // namespace

size_t check_sorted_axis(const Argument& self, int64_t dim, const Argument& indices) {
  check_rank(self);
  const size_t axis = check_dim(dim, self);
  if (const int64_t length = at_least_1d(self.layout().shape)[axis]; length > INT32_MAX) {
    refuse("self has ", length, " elements along dim, but the most is ", INT32_MAX,
           "; sort it in parts");
  }
  if (indices.layout().dtype != ACL_INT64) {
    refuse(indices.name, " has dtype ", dtype_name(indices.layout().dtype), ", but must be int64");
  }
  return axis;
}

SortProblem sort_problem(const Layout& self, size_t axis, int64_t count, bool descending,
                         const Layout& values, const Layout& indices) {
  SortProblem problem{{}, {}, count, self.dtype, descending};
  for (size_t each = 0; each < self.rank(); ++each) {
    const Loop loop{self.shape[each], self.strides[each], values.stride_in(self.shape, each),
                    indices.stride_in(self.shape, each)};
    each == axis ? void(problem.axis = loop) : problem.lanes.add(loop);
  }
  problem.lanes.merge();
  return problem;
}

std::unique_ptr<OperatorPlan> plan_argsort(const Chip& chip, const Argument& self, int64_t dim,
                                           bool descending, const Argument& out) {
  const Layout& input = self.layout();
  const size_t axis = check_sorted_axis(self, dim, out);
  const int64_t length = at_least_1d(input.shape)[axis];
  check_number(chip, self, {ACL_INT16}, {ACL_UINT16, ACL_UINT32, ACL_UINT64});
  if (!chip.traits().is_regbase && input.dtype == ACL_BF16 && input.rank() > 0 && length == 1) {
    refuse(chip.name, " cannot sort a bfloat16 axis of size 1");
  }
  for (const Argument* tensor : {&self, &out}) check_public_format(*tensor);
  check_shape(out, input.shape);
  auto plan = std::make_unique<SortPlan>();
  plan->attributes = {dim, descending};
  if (input.is_empty()) return plan;

  plan_views(chip, *plan, {&self}, out);
  plan->set(sort_problem(input, axis, length, descending, out.layout(), out.layout()));
  return plan;
}

std::unique_ptr<OperatorPlan> plan_topk(const Chip& chip, const Argument& self, int64_t k,
                                        int64_t dim, bool largest, bool sorted,
                                        const Argument& values, const Argument& indices) {
  const Layout& input = self.layout();
  const size_t axis = check_sorted_axis(self, dim, indices);
  Dims shape = at_least_1d(input.shape);
  if (k < 0 || k > shape[axis])
    refuse("k is ", k, ", but must lie in [0, ", shape[axis], "] for self of shape ", input.shape);
  check_number(chip, self, {ACL_DOUBLE, ACL_INT16}, {ACL_UINT16, ACL_UINT32, ACL_UINT64});
  check_same_dtype(values, self);
  auto plan = std::make_unique<SortPlan>();
  plan->attributes = {k, dim, largest, sorted};
  if (input.is_empty() || values.layout().is_empty() || indices.layout().is_empty()) return plan;

  shape[axis] = k;
  plan_views(chip, *plan, {&self}, values);
  plan_output(chip, *plan, indices);
  for (const Argument* output : {&values, &indices}) {
    if (input.rank() > 0 || output->layout().rank() > 0) check_shape(*output, shape);
  }
  plan->has_values = true;
  plan->set(sort_problem(input, axis, k, largest, values.layout(), indices.layout()));
  return plan;
}

}  // namespace emu
