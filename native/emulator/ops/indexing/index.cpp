// aclnnIndex and aclnnIndexPutImpl: NumPy's indexing by integer arrays, to read and to write.
#include "aclnnop/aclnn_index.h"
#include "aclnnop/aclnn_index_put_impl.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

// The indices broadcast to one shape, and each position in that picks a slice of self.
class Picks {
 public:
  Picks(CompositePlan& plan, const View& self, const std::vector<Argument>& indices)
      : self_(self), slice_(self) {
    if (indices.size() > self.rank()) {
      refuse("indices has ", indices.size(), " tensors, but self has shape ", self.shape);
    }
    for (size_t axis = 0; axis < indices.size(); ++axis) {
      const Argument& index = indices[axis];
      if (index.layout().is_empty()) continue;
      if (index.layout().dtype == ACL_BOOL) {
        refuse_as_gap("masks among indices; pass the rows that aclnnNonzeroV2 makes of a mask");
      }
      check_index_dtype(index);
      check_public_format(index);
      indices_.push_back(plan.input(index));
      slice_ = slice_.without(axis - axes_.size());
      axes_.push_back(axis);
      if (!broadcast_into(shape_, index.layout().shape)) {
        refuse("indices has a tensor of shape ", index.layout().shape,
               ", which does not broadcast with those before it");
      }
    }
    // The picks stand where the indexed axes were, unless other axes lie between those.
    const bool are_together = !axes_.empty() && size_t(axes_.back() - axes_[0]) < axes_.size();
    first_ = are_together ? axes_[0] : 0;
  }

  bool is_empty() const { return indices_.empty(); }
  const View& slice() const { return slice_; }

  Dims result_shape() const {
    Dims shape = slice_.shape;
    shape.insert(shape.begin() + first_, shape_.begin(), shape_.end());
    if (shape.size() > kMaxRank) {
      refuse("the result has shape ", shape, ", but the most axes are ", kMaxRank);
    }
    return shape;
  }

  // For a tensor of that shape.
  View slice_of(const View& result) const { return result.without(first_, first_ + shape_.size()); }
  Dims offsets_in(const View& result) const {
    return result.axes(first_, first_ + shape_.size()).offsets();
  }

  Dims offsets_in_self(Run& run) const {
    Dims offsets(self_.reshaped(shape_).elements());
    for (size_t i = 0; i < indices_.size(); ++i) {
      const View& index = indices_[i];
      const size_t axis = axes_[i];
      const Dims places = run.places(index, axis, self_.shape[axis], Negative::kCountsFromEnd);
      const Dims spread = index.reshaped(index.shape).broadcast_to(shape_).offsets();
      for (size_t pick = 0; pick < offsets.size(); ++pick) {
        offsets[pick] += places[spread[pick]] * self_.strides[axis];
      }
    }
    return offsets;
  }

 private:
  View self_;
  View slice_;
  std::vector<View> indices_;
  Dims axes_;
  Dims shape_;
  size_t first_;
};

Composite plan_index(const Chip& chip, const Argument& self, const std::vector<Argument>& indices,
                     const Argument& out) {
  check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16}, {ACL_COMPLEX64});
  check_same_dtype(out, self);
  for (const Argument* tensor : {&self, &out}) check_public_format(*tensor);
  auto plan = new_composite(chip);
  if (out.layout().is_empty()) return plan;

  const Picks picks(*plan, plan->input(self).with_an_axis(), indices);
  if (picks.is_empty()) refuse("indices has only empty tensors, but out has elements");
  check_shape(out, picks.result_shape());
  plan->run([picks, result = plan->output(out)](Run& run) {
    run.copy(picks.slice_of(result), picks.offsets_in(result), picks.slice(),
             picks.offsets_in_self(run));
  });
  return plan;
}

Composite plan_index_put(const Chip& chip, const Argument& self,
                         const std::vector<Argument>& indices, const Argument& values,
                         bool accumulates, const Argument& out) {
  check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16});
  check_same_dtype(values, self);
  check_rank_between(self, std::min<size_t>(indices.size(), 1), kMaxRank);
  auto plan = new_composite(chip, {accumulates});
  if (self.layout().is_empty() || values.layout().is_empty()) return plan;

  const Picks picks(*plan, plan->output(out), indices);
  if (picks.is_empty()) return new_composite(chip, {accumulates});
  const Dims shape = picks.result_shape();
  check_broadcasts_to(values, shape);
  const View source = plan->input_apart_from(out, values).broadcast_to(shape);
  plan->run([=](Run& run) {
    const Dims to = picks.offsets_in_self(run), from = picks.offsets_in(source);
    accumulates ? run.add(picks.slice(), to, picks.slice_of(source), from)
                : run.copy(picks.slice(), to, picks.slice_of(source), from);
  });
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnIndex, (const aclTensor* self, const aclTensorList* indices, aclTensor* out),
             plan_index, Input{"self", self}, InputList{"indices", indices}, Output{"out", out})

EMU_OPERATOR(aclnnIndexPutImpl,
             (aclTensor * selfRef, const aclTensorList* indices, const aclTensor* values,
              bool accumulate, bool /*unsafe*/),
             plan_index_put, Input{"selfRef", selfRef}, InputList{"indices", indices},
             Input{"values", values}, accumulate, Output{"selfRef", selfRef})
