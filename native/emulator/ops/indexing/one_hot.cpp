// aclnnOneHot: a new axis with one marked place for each index. One out of range marks none.
#include "aclnnop/aclnn_one_hot.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

Composite plan_one_hot(const Chip& chip, const Argument& self, int classes, const Argument& on,
                       const Argument& off, int64_t dim, const Argument& out) {
  if (chip.traits().is_regbase) {
    check_dtype_among(chip, self, {ACL_INT32, ACL_INT64, ACL_UINT8});
    check_dtype_among(chip, out,
                      {ACL_FLOAT, ACL_FLOAT16, ACL_INT32, ACL_INT64, ACL_INT8, ACL_UINT8});
  } else {
    check_index_dtype(self);
    check_dtype_among(chip, out, {ACL_FLOAT, ACL_FLOAT16, ACL_INT32, ACL_INT64});
  }
  for (const Argument* value : {&on, &off}) {
    check_same_dtype(*value, out);
    if (value->layout().is_empty()) refuse(value->name, " is empty, but must have an element");
  }
  const int least = self.layout().is_empty();
  if (classes < least) refuse("numClasses is ", classes, ", but must be at least ", least);
  Dims shape = self.layout().shape;
  const int64_t rank = shape.size(), axis = dim == -1 ? rank : dim;
  if (axis < 0 || axis > rank) refuse("axis is ", dim, ", but must lie in [-1, ", rank, "]");
  shape.insert(shape.begin() + axis, classes);
  check_shape(out, shape);
  auto plan = new_composite(chip, {dim});
  if (out.layout().is_empty()) return plan;

  const View index = plan->input(self), mark = plan->input(on).element(),
             result = plan->output(out);
  plan->copy(result, plan->input(off).element());
  plan->run([=](Run& run) {
    const Dims places = run.integers(index), lanes = result.without(axis).offsets();
    Dims marked;
    for (size_t i = 0; i < places.size(); ++i) {
      if (places[i] < 0 || places[i] >= classes) continue;
      marked.push_back(lanes[i] + places[i] * result.strides[axis]);
    }
    run.copy(result.element(), marked, mark, Dims(marked.size()));
  });
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnOneHot,
             (const aclTensor* self, int num_classes, const aclTensor* on_value,
              const aclTensor* off_value, int64_t axis, aclTensor* out),
             plan_one_hot, Input{"self", self}, num_classes, Input{"onValue", on_value},
             Input{"offValue", off_value}, axis, Output{"out", out})
