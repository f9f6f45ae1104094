// aclnnIndexFillTensor and its in-place form: fill the slices at indices that the host gives.
#include "aclnnop/aclnn_index_fill_tensor.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

Composite plan_index_fill(const Chip& chip, const Argument& self, int64_t dim,
                          const aclIntArray* index, const aclScalar* filler, const Argument& out) {
  Dims places = integers_in(index, "index");
  const Scalar value = scalar_in(filler, "value");
  if (chip.traits().is_regbase) {
    check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16});
  } else {
    check_dtype_among(chip, self,
                      {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_INT32, ACL_INT64, ACL_BOOL});
  }
  check_like(out, self);
  if (kind_of(value.dtype) == Kind::kComplex) refuse("value is complex, but must be real");
  auto plan = new_composite(chip, places);
  plan->attributes.push_back(dim);
  if (self.layout().is_empty()) return plan;

  const size_t axis = check_dim(dim, self);
  const View target = plan->output_from(self, out).with_an_axis();
  const int64_t size = target.shape[axis];
  for (int64_t& place : places) {
    if (place < -size || place >= size) {
      refuse("index[", &place - places.data(), "] is ", place, ", but axis ", axis, " has size ",
             size);
    }
    if (place < 0) place += size;
  }
  const View single = plan->constant(value, target.dtype);
  plan->run([=](Run& run) {
    run.copy(target.without(axis), target.along(axis).offsets(places), single, Dims(places.size()));
  });
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnIndexFillTensor,
             (const aclTensor* self, int64_t dim, const aclIntArray* index, const aclScalar* value,
              aclTensor* out),
             plan_index_fill, Input{"self", self}, dim, index, value, Output{"out", out})

EMU_OPERATOR(aclnnInplaceIndexFillTensor,
             (aclTensor * selfRef, int64_t dim, const aclIntArray* index, const aclScalar* value),
             plan_index_fill, Input{"selfRef", selfRef}, dim, index, value,
             Output{"selfRef", selfRef})
