// aclnnMaskedSelect and aclnnInplaceMaskedScatter: between the places where a mask is true and a
// plain sequence of elements.
#include "aclnnop/aclnn_masked_scatter.h"
#include "aclnnop/aclnn_masked_select.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

Composite plan_masked_select(const Chip& chip, const Argument& self, const Argument& mask,
                             const Argument& out) {
  for (const Argument* tensor : {&self, &out}) {
    check_dtype(chip, *tensor, {ACL_DOUBLE, ACL_INT16}, {ACL_UINT16, ACL_UINT32, ACL_UINT64});
  }
  check_dtype_among(chip, mask, {ACL_BOOL, ACL_UINT8});
  const Dims shape = broadcast_shape({&self, &mask});
  auto plan = new_composite(chip);
  const View source = plan->input(self).broadcast_to(shape),
             flags = plan->input(mask).broadcast_to(shape);
  check_shape(out, {source.elements()});
  if (source.is_empty()) return new_composite(chip);

  plan->run([=, result = plan->resizable(out)](Run& run) {
    const Dims chosen = source.offsets(run.nonzero(flags));
    const int64_t count = chosen.size();
    run.copy(run.resize(result, {count}).element(), counting(count), source.element(), chosen);
  });
  return plan;
}

Composite plan_masked_scatter(const Chip& chip, const Argument& self, const Argument& mask,
                              const Argument& source, const Argument& out) {
  check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16});
  check_dtype_among(chip, mask, {ACL_BOOL, ACL_UINT8});
  check_same_dtype(source, self);
  check_broadcasts_to(mask, self.layout().shape);
  auto plan = new_composite(chip);
  if (self.layout().is_empty()) return plan;

  const View target = plan->output(out), flags = plan->input(mask).broadcast_to(target.shape),
             values = plan->input_apart_from(out, source);
  plan->run([=](Run& run) {
    const Dims chosen = target.offsets(run.nonzero(flags));
    const int64_t count = chosen.size();
    if (count > values.elements()) {
      run.fault(concat("mask is true in ", count, " places, but source has only ",
                       values.elements(), " elements"));
    }
    run.copy(target.element(), chosen, values.element(), values.offsets(counting(count)));
  });
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnMaskedSelect, (const aclTensor* self, const aclTensor* mask, aclTensor* out),
             plan_masked_select, Input{"self", self}, Input{"mask", mask}, Output{"out", out})

EMU_OPERATOR(aclnnInplaceMaskedScatter,
             (aclTensor * selfRef, const aclTensor* mask, const aclTensor* source),
             plan_masked_scatter, Input{"selfRef", selfRef}, Input{"mask", mask},
             Input{"source", source}, Output{"selfRef", selfRef})
