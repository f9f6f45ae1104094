#include "ops/families/scatters.h"

#include "ops/families/copies.h"
#include "ops/families/scatter_work.h"
#include "ops/framework/tasks.h"

namespace emu {
namespace {

class ScatterPlan final : public OperatorPlan {
 public:
  std::unique_ptr<Work> bind(const char* name,
                             const std::vector<std::byte*>& first) const override {
    std::byte *const self = first[0], *const out = first[first.size() - 2];
    Works steps;
    if (problem) {
      std::byte* const source = constant ? first.back() : first[2];
      if (constant) steps.push_back(new_copy_work(name, *constant, nullptr, source));
      steps.push_back(new_scatter_work(name, problem, source, first[1], updates_self ? self : out));
    }
    if (self != out || !has_same_strides) {
      steps.insert(updates_self ? steps.end() : steps.begin(),
                   new_copy_work(name, copy, self, out));
    }
    return one_after_another(name, std::move(steps));
  }

  void start(const Chip& chip, const Argument& self, const Argument& out) {
    plan_views(chip, *this, {&self}, out);
    copy = CopyProblem(self.layout(), out.layout());
    has_same_strides = self.layout().strides == out.layout().strides;
  }

  // `index_strides` has one for each axis of `shape`, which is the part of `source` that is read.
  // Without a source, the constant is.
  ScatterProblem& add_loops(size_t axis, const Dims& shape, const Argument& index,
                            const Dims& index_strides, const Argument* source,
                            const Layout& target) {
    plan_input(*this, index, true);
    if (source) plan_input(*this, *source, true);
    problem = std::make_shared<ScatterProblem>();
    for (size_t each = 0; each < shape.size(); ++each) {
      const Loop loop{shape[each], source ? at_least_1d(source->layout().strides)[each] : 0,
                      index_strides[each], at_least_1d(target.strides)[each]};
      each == axis ? void(problem->axis = loop) : problem->lanes.add(loop);
    }
    problem->lanes.merge();
    problem->axis_number = axis;
    problem->axis_size = at_least_1d(target.shape)[axis];
    problem->dtype = target.dtype;
    problem->index = index.layout();
    return *problem;
  }

  std::shared_ptr<ScatterProblem> problem;  // Null if the index is empty.
  CopyProblem copy;
  std::optional<CopyProblem> constant;  // Puts a scalar source at the start of the workspace.
  bool has_same_strides = false;
  bool updates_self = false;  // And copies it to `out` afterwards.
};

// For an index with one entry for each slice. Returns `dim` counted from the front.
size_t check_slices(const Argument& self, int64_t dim, const Argument& index,
                    const Argument& source) {
  check_index_dtype(index);
  check_same_dtype(source, self);
  for (const Argument* tensor : {&self, &index, &source}) check_rank(*tensor);
  const size_t axis = check_dim(dim, self);
  if (index.layout().rank() > 1)
    refuse("index has shape ", index.layout().shape, ", but must be 0-d or 1-D");
  Dims shape = at_least_1d(self.layout().shape);
  shape[axis] = index.layout().elements();
  if (at_least_1d(source.layout().shape) == shape) return axis;
  refuse("source has shape ", source.layout().shape, ", but must have ", shape, ": that of ",
         self.name, ", with a slice for each index on axis ", axis);
}

ScatterProblem& add_slice_loops(ScatterPlan& plan, size_t axis, const Argument& index,
                                const Argument& source, const Layout& target) {
  const Dims& shape = at_least_1d(source.layout().shape);
  Dims strides(shape.size(), 0);
  strides[axis] = at_least_1d(index.layout().strides)[0];
  return plan.add_loops(axis, shape, index, strides, &source, target);
}

size_t check_scatter_shapes(const Chip& chip, const Argument& self, int64_t dim,
                            const Argument& index, const Argument& src) {
  const Dims &target = at_least_1d(self.layout().shape),
             &places = at_least_1d(index.layout().shape);
  for (const Argument* other : {&index, &src}) {
    const Layout& layout = other->layout();
    const bool is_like_self = chip.traits().is_regbase
                                  ? at_least_1d(layout.shape).size() == target.size()
                                  : layout.rank() == self.layout().rank();
    if (!is_like_self)
      refuse("self and ", other->name, " must have the same rank, but their shapes are ",
             self.layout().shape, " and ", layout.shape);
    check_sizes(*other);
  }
  const size_t axis = check_dim(dim, self);
  for (size_t each = 0; each < places.size(); ++each) {
    const Argument* smaller = places[each] > at_least_1d(src.layout().shape)[each] ? &src
                              : each != axis && places[each] > target[each]        ? &self
                                                                                   : nullptr;
    if (!smaller) continue;
    refuse("index of shape ", places, " is larger than ", smaller->name, " of shape ",
           smaller->layout().shape, " on axis ", each);
  }
  return axis;
}

// `src` is null for a scalar.
std::unique_ptr<ScatterPlan> plan_elements(const Chip& chip, const Argument& self, int64_t dim,
                                           const Argument& index, const Argument* src,
                                           int64_t reduce, const Argument& out) {
  check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128});
  if (src) check_same_dtype(*src, self);
  check_same_dtype(out, self);
  if (reduce < 0 || reduce > 2)
    refuse("reduce is ", reduce, "; pass 0 to store, 1 to add or 2 to multiply");
  check_rank(self);
  check_shape(out, self.layout().shape);
  auto plan = std::make_unique<ScatterPlan>();
  plan->attributes = {dim, reduce};
  if (index.layout().is_empty()) {
    if (!self.layout().is_empty()) plan->start(chip, self, out);
    return plan;
  }
  check_index_dtype(index);
  const size_t axis = check_scatter_shapes(chip, self, dim, index, src ? *src : index);
  if (self.layout().is_empty())
    refuse("self of shape ", self.layout().shape, " has no place on axis ", axis);
  plan->start(chip, self, out);
  const Layout& places = index.layout();
  plan->add_loops(axis, at_least_1d(places.shape), index, at_least_1d(places.strides), src,
                  out.layout())
      .update = Update(reduce);
  return plan;
}

}  // namespace

std::unique_ptr<OperatorPlan> plan_scatter(const Chip& chip, const Argument& self, int64_t dim,
                                           const Argument& index, const Argument& src,
                                           int64_t reduce, const Argument& out) {
  return plan_elements(chip, self, dim, index, &src, reduce, out);
}

std::unique_ptr<OperatorPlan> plan_scatter_value(const Chip& chip, const Argument& self,
                                                 int64_t dim, const Argument& index,
                                                 const aclScalar* handle, int64_t reduce,
                                                 const Argument& out) {
  const Scalar value = scalar_in(handle, "value");
  auto plan = plan_elements(chip, self, dim, index, nullptr, reduce, out);
  Layout single;
  single.dtype = self.layout().dtype;
  if (kind_of(value.dtype) == Kind::kComplex && kind_of(single.dtype) != Kind::kComplex) {
    refuse("value is complex, but ", self.name, " has dtype ", dtype_name(single.dtype));
  }
  add_to_key(plan->attributes, value);
  plan->constant = filling(single, value);
  return plan;
}

std::unique_ptr<OperatorPlan> plan_index_add(const Chip& chip, const Argument& self, int64_t dim,
                                             const Argument& index, const Argument& source,
                                             const aclScalar* scale, const Argument& out) {
  const Scalar alpha = scalar_in(scale, "alpha");
  const Layout& input = self.layout();
  check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16});
  check_same_dtype(out, self);
  const size_t axis = check_slices(self, dim, index, source);
  check_shape(out, input.shape);
  auto plan = std::make_unique<ScatterPlan>();
  plan->attributes = {dim};
  add_to_key(plan->attributes, alpha);
  if (input.is_empty() || source.layout().is_empty()) return plan;

  plan->start(chip, self, out);
  // A device adds in place. It spares self only if it has had to copy or to cast it.
  const bool is_cast = input.dtype == ACL_BF16 && !chip.traits().is_regbase && dim != 0;
  plan->updates_self = input.is_dense() && !is_cast;
  ScatterProblem& problem =
      add_slice_loops(*plan, axis, index, source, plan->updates_self ? input : out.layout());
  problem.update = Update::kAdd;
  problem.alpha = number_as(alpha, input.dtype);
  return plan;
}

std::unique_ptr<OperatorPlan> plan_index_copy(const Chip& chip, const Argument& self, int64_t dim,
                                              const Argument& index, const Argument& source,
                                              const Argument& out) {
  check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128},
              {ACL_UINT32, ACL_UINT64});
  check_same_dtype(out, self);
  const size_t axis = check_slices(self, dim, index, source);
  check_shape(out, self.layout().shape);
  auto plan = std::make_unique<ScatterPlan>();
  plan->attributes = {dim};
  const bool has_index = !index.layout().is_empty();
  if (self.layout().is_empty() || (!has_index && self.handle == out.handle)) return plan;

  plan->start(chip, self, out);
  if (has_index) add_slice_loops(*plan, axis, index, source, out.layout());
  return plan;
}

}  // namespace emu
