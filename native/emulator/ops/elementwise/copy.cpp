// aclnnInplaceCopy: overwrites selfRef with src, which it casts and broadcasts.
#include "aclnnop/aclnn_copy.h"
#include "ops/families/copies.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

// Without a cast it moves any of these on any chip.
bool is_copied(aclDataType dtype) { return item_size(dtype) > 0 && dtype != ACL_COMPLEX32; }

std::unique_ptr<OperatorPlan> plan_copy(const Chip& chip, const Argument& self,
                                        const Argument& src) {
  for (const Argument* tensor : {&self, &src}) {
    check_dtype_by(is_copied, chip, tensor->name, tensor->layout().dtype);
    check_rank(*tensor);
  }
  check_shape(self, broadcast_shape({&self, &src}));
  auto plan = std::make_unique<CopyPlan>();
  const Layout &input = src.layout(), &output = self.layout();
  if (output.is_empty()) return plan;

  require_conversion(chip, input.dtype, output.dtype);
  plan->workspace_bytes = kLeastWorkspace;
  plan_input(*plan, src, true);
  plan_output(chip, *plan, self);
  plan_plain_copy(chip, *plan, src, self);
  plan->problem = CopyProblem(input, output);
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnInplaceCopy, (aclTensor * selfRef, const aclTensor* src), plan_copy,
             Output{"selfRef", selfRef}, Input{"src", src})
