// aclnnSort, which is always stable here, and aclnnKthvalue: one place of a sorted axis.
#include "aclnnop/aclnn_kthvalue.h"
#include "aclnnop/aclnn_sort.h"
#include "ops/composite/plan.h"
#include "ops/families/sorting.h"

using namespace emu;

namespace {

// Finds as many of the first elements as `values` has on that axis.
void add_sort(CompositePlan& plan, const View& self, size_t axis, bool descending,
              const View& values, const View& indices) {
  const SortProblem problem =
      sort_problem(self, axis, at_least_1d(values.shape)[axis], descending, values, indices);
  const View scratch = plan.temporary({int64_t(scratch_bytes(problem))}, ACL_UINT8);
  plan.add([=](const char* name, const std::vector<std::byte*>& first) {
    return new_sort_work(name, problem,
                         {self.address(first), values.address(first), indices.address(first),
                          scratch.address(first)});
  });
}

Composite plan_sort(const Chip& chip, const Argument& self, int64_t dim, bool descending,
                    const Argument& values, const Argument& indices) {
  check_dtype(chip, self, {ACL_INT16}, {ACL_UINT16, ACL_UINT32, ACL_UINT64});
  if (chip.traits().is_regbase || values.layout().dtype != ACL_DOUBLE) {
    check_dtype(chip, values, {ACL_INT16}, {ACL_UINT16, ACL_UINT32, ACL_UINT64});
  }
  const size_t axis = check_sorted_axis(self, dim, indices);
  for (const Argument* out : {&values, &indices}) check_shape(*out, self.layout().shape);
  auto plan = new_composite(chip, {dim, descending});
  if (self.layout().is_empty()) return plan;

  const View source = plan->input_apart_from(values, self), result = plan->output(values);
  const bool casts = result.dtype != source.dtype;
  const View sorted = casts ? plan->temporary(source.shape, source.dtype) : result;
  add_sort(*plan, source, axis, descending, sorted, plan->output(indices));
  if (casts) plan->copy(result, sorted);
  return plan;
}

Composite plan_kthvalue(const Chip& chip, const Argument& self, int64_t k, int64_t dim,
                        bool keeps_axis, const Argument& values, const Argument& indices) {
  check_number(chip, self, {ACL_INT16}, {ACL_UINT16, ACL_UINT32, ACL_UINT64});
  check_same_dtype(values, self);
  const size_t axis = check_sorted_axis(self, dim, indices);
  Dims shape = at_least_1d(self.layout().shape);
  if (k < 1 || k > shape[axis]) refuse("k is ", k, ", but must lie in [1, ", shape[axis], "]");
  auto plan = new_composite(chip, {k, dim, keeps_axis});
  if (self.layout().is_empty()) return plan;

  shape[axis] = k;
  const View smallest = plan->temporary(shape, self.layout().dtype),
             positions = plan->temporary(shape, ACL_INT64);
  add_sort(*plan, plan->input(self).with_an_axis(), axis, false, smallest, positions);
  const auto copy_last = [&](const Argument& out, const View& sorted) {
    View last = sorted.narrowed(axis, k - 1, 1);
    if (!keeps_axis || self.layout().rank() == 0) last = last.without(axis);
    check_shape(out, last.shape);
    plan->copy(plan->output(out), last);
  };
  copy_last(values, smallest);
  copy_last(indices, positions);
  return plan;
}

}  // namespace

aclnnStatus aclnnSortGetWorkspaceSize(const aclTensor* self, bool /*stable*/, int64_t dim,
                                      bool descending, aclTensor* values_out,
                                      aclTensor* indices_out, uint64_t* size,
                                      aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnSort", size, executor};
  return stage.plan(plan_sort, Input{"self", self}, dim, descending,
                    Output{"valuesOut", values_out}, Output{"indicesOut", indices_out});
}
EMU_STAGE_TWO(aclnnSort)

aclnnStatus aclnnKthvalueGetWorkspaceSize(const aclTensor* self, int64_t k, int64_t dim,
                                          bool keepdim, aclTensor* values_out,
                                          aclTensor* indices_out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnKthvalue", size, executor};
  return stage.plan(plan_kthvalue, Input{"self", self}, k, dim, keepdim,
                    Output{"valuesOut", values_out}, Output{"indicesOut", indices_out});
}
EMU_STAGE_TWO(aclnnKthvalue)
