// aclnnInplacePut: stores or adds an element of source at each index into the flattened tensor.
#include "aclnnop/aclnn_put.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

Composite plan_put(const Chip& chip, const Argument& self, const Argument& index,
                   const Argument& source, bool accumulates, const Argument& out) {
  check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128});
  if (accumulates && self.layout().dtype == ACL_BF16) {
    refuse("selfRef has dtype bfloat16, in which no chip accumulates here; cast it to float32");
  }
  check_index_dtype(index);
  check_same_dtype(source, self);
  if (index.layout().elements() != source.layout().elements()) {
    refuse("index and source have shapes ", index.layout().shape, " and ", source.layout().shape,
           ", but must have as many elements");
  }
  auto plan = new_composite(chip, {accumulates});
  if (index.layout().is_empty()) return plan;
  if (self.layout().is_empty()) refuse("selfRef is empty, so it has no place for an index");

  const View places = plan->input(index), values = plan->input_apart_from(out, source),
             target = plan->output(out);
  plan->run([=](Run& run) {
    const Dims to =
        target.offsets(run.places(places, 0, target.elements(), Negative::kCountsFromEnd));
    accumulates ? run.add(target.element(), to, values.element(), values.offsets())
                : run.copy(target.element(), to, values.element(), values.offsets());
  });
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnInplacePut,
             (aclTensor * selfRef, const aclTensor* index, const aclTensor* source,
              bool accumulate),
             plan_put, Input{"selfRef", selfRef}, Input{"index", index}, Input{"source", source},
             accumulate, Output{"selfRef", selfRef})
