// aclnnSort, which is always stable here, and aclnnKthvalue and the medians, which pick one place
// of a sorted axis.
#include "aclnnop/aclnn_kthvalue.h"
#include "aclnnop/aclnn_median.h"
#include "aclnnop/aclnn_sort.h"
#include "ops/composite/plan.h"
#include "ops/sorting/sorting.h"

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

// An output with one element for each lane of self, seen without the lanes' axis.
View reduced_output(CompositePlan& plan, const Argument& out, const Argument& self, size_t axis,
                    bool keeps_axis) {
  Dims shape = self.layout().shape;
  if (shape.empty()) return check_shape(out, shape), plan.output(out);
  shape[axis] = 1;
  if (!keeps_axis) shape.erase(shape.begin() + axis);
  check_shape(out, shape);
  return keeps_axis ? plan.output(out).without(axis) : plan.output(out);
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
  plan->copy(reduced_output(*plan, values, self, axis, keeps_axis),
             smallest.narrowed(axis, k - 1, 1).without(axis));
  plan->copy(reduced_output(*plan, indices, self, axis, keeps_axis),
             positions.narrowed(axis, k - 1, 1).without(axis));
  return plan;
}

enum class Nan { kWins, kIsSkipped };

void add_median(CompositePlan& plan, const View& self, size_t axis, Nan nan, const View& values,
                const std::optional<View>& indices) {
  const int64_t length = self.shape[axis];
  const View lanes = self.without(axis).with_axis(self.rank() - 1, length, self.strides[axis]),
             sorted = plan.temporary(lanes.shape, self.dtype),
             positions = plan.temporary(lanes.shape, ACL_INT64);
  add_sort(plan, lanes, lanes.rank() - 1, false, sorted, positions);
  plan.run([=](Run& run) {
    const bool has_nan = kind_of(sorted.dtype) == Kind::kFloat;
    const Dims keys = run.keys(sorted);
    Dims picks;
    for (size_t start = 0; start < keys.size(); start += length) {
      int64_t numbers = length;
      while (has_nan && numbers > 0 && keys[start + numbers - 1] == Run::kNanKey) --numbers;
      picks.push_back(start +
                      (numbers < length && nan == Nan::kWins ? numbers : (numbers - 1) / 2));
    }
    run.copy(values.element(), values.offsets(), sorted.element(), picks);
    if (indices) run.copy(indices->element(), indices->offsets(), positions.element(), picks);
  });
}

Composite plan_median(const Chip& chip, const Argument& self, Nan nan, const Argument& out) {
  check_number(chip, self, {ACL_INT16});
  check_same_dtype(out, self);
  check_result_shape(out, {});
  auto plan = new_composite(chip);
  const View source = plan->input(self), result = plan->output(out);
  if (source.elements() > INT32_MAX)
    refuse("self has shape ", source.shape, ", but the most elements are ", INT32_MAX);
  if (source.is_empty()) {
    plan->fill(result, scalar_of(ACL_FLOAT, NAN));
  } else {
    add_median(*plan, plan->flattened(source), 0, nan, result, std::nullopt);
  }
  return plan;
}

Composite plan_median_dim(const Chip& chip, const Argument& self, int64_t dim, bool keeps_axis,
                          Nan nan, const Argument& values, const Argument& indices) {
  check_number(chip, self, {ACL_INT16});
  check_same_dtype(values, self);
  const size_t axis = check_sorted_axis(self, dim, indices);
  auto plan = new_composite(chip, {dim, keeps_axis});
  const View result = reduced_output(*plan, values, self, axis, keeps_axis),
             positions = reduced_output(*plan, indices, self, axis, keeps_axis);
  if (result.is_empty()) return plan;
  if (self.layout().is_empty()) refuse("self has no elements along dim, and so no median");
  add_median(*plan, plan->input(self).with_an_axis(), axis, nan, result, positions);
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnSort,
             (const aclTensor* self, bool /*stable*/, int64_t dim, bool descending,
              aclTensor* values_out, aclTensor* indices_out),
             plan_sort, Input{"self", self}, dim, descending, Output{"valuesOut", values_out},
             Output{"indicesOut", indices_out})

EMU_OPERATOR(aclnnKthvalue,
             (const aclTensor* self, int64_t k, int64_t dim, bool keepdim, aclTensor* values_out,
              aclTensor* indices_out),
             plan_kthvalue, Input{"self", self}, k, dim, keepdim, Output{"valuesOut", values_out},
             Output{"indicesOut", indices_out})

EMU_OPERATOR(aclnnMedian, (const aclTensor* self, aclTensor* values_out), plan_median,
             Input{"self", self}, Nan::kWins, Output{"valuesOut", values_out})

EMU_OPERATOR(aclnnNanMedian, (const aclTensor* self, aclTensor* out), plan_median,
             Input{"self", self}, Nan::kIsSkipped, Output{"out", out})

EMU_OPERATOR(aclnnMedianDim,
             (const aclTensor* self, int64_t dim, bool keep_dim, aclTensor* values_out,
              aclTensor* indices_out),
             plan_median_dim, Input{"self", self}, dim, keep_dim, Nan::kWins,
             Output{"valuesOut", values_out}, Output{"indicesOut", indices_out})

EMU_OPERATOR(aclnnNanMedianDim,
             (const aclTensor* self, int64_t dim, bool keep_dim, aclTensor* values_out,
              aclTensor* indices_out),
             plan_median_dim, Input{"self", self}, dim, keep_dim, Nan::kIsSkipped,
             Output{"valuesOut", values_out}, Output{"indicesOut", indices_out})
