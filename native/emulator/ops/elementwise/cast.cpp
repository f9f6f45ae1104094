// aclnnCast: self in another dtype.
#include "aclnnop/aclnn_cast.h"
#include "ops/families/copies.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

void check_cast_dtypes(const Chip& chip, aclDataType from, aclDataType to) {
  const auto is_supported = [&](aclDataType dtype) {
    return casts_freely(chip, dtype) ||
           (chip.traits().is_regbase &&
            (is_one_of(dtype, {ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN}) || is_not_emulated(dtype)));
  };
  const auto is_source = [&](aclDataType dtype) {
    return dtype != ACL_INT4 && is_supported(dtype);
  };
  check_dtype_by(is_source, chip, "self", from);
  check_dtype_by(is_supported, chip, "the result", to);
}

// A device finds these only at its last step, the copy to `out`.
void check_cast_output(const Layout& self, aclDataType dtype, const Layout& out) {
  if (out.dtype != dtype) {
    fail(ACLNN_ERR_INNER_NULLPTR, "out has dtype ", dtype_name(out.dtype), ", but dtype is ",
         dtype_name(dtype), "; they must be the same");
  }
  if (self.format != ACL_FORMAT_ND && out.format != self.format) {
    fail(ACLNN_ERR_INNER_NULLPTR, "out has format ", int{out.format},
         ", but must have that of self, ", int{self.format});
  }
}

// Some other pairs go there too. Caching those is the stricter reading.
bool casts_on_ai_cpu(const Chip& chip, aclDataType from, aclDataType to) {
  const auto is_wide = [&](aclDataType dtype) {
    return is_one_of(dtype, {ACL_UINT64, ACL_COMPLEX128}) ||
           (!chip.traits().is_regbase && is_one_of(dtype, {ACL_DOUBLE, ACL_COMPLEX64}));
  };
  return from != to && (is_wide(from) || is_wide(to));
}

std::unique_ptr<OperatorPlan> plan_cast(const Chip& chip, const Argument& self, aclDataType dtype,
                                        const Argument& out) {
  const Layout &input = self.layout(), &output = out.layout();
  check_cast_dtypes(chip, input.dtype, dtype);
  check_rank(self);
  check_shape(out, input.shape);
  auto plan = std::make_unique<CopyPlan>();
  plan->attributes = {dtype};
  if (input.is_empty()) return plan;

  require_conversion(chip, input.dtype, dtype);
  check_cast_output(input, dtype, output);
  plan->workspace_bytes = kLeastWorkspace;
  // Without a change of dtype, the dense form of self is made in `out`.
  plan_input(*plan, self, input.dtype != dtype);
  plan_output(chip, *plan, out);
  plan->cacheable = !casts_on_ai_cpu(chip, input.dtype, dtype);
  plan_plain_copy(chip, *plan, self, out);
  plan->problem = CopyProblem(input, output);
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnCast, (const aclTensor* self, const aclDataType dtype, aclTensor* out), plan_cast,
             Input{"self", self}, dtype, Output{"out", out})
