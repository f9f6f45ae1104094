// aclnnNeg: each element with the other sign.
#include "aclnnop/aclnn_neg.h"
#include "ops/framework/elementwise.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

// Integers wrap, as on a device.
template <class T>
T negated(T value) {
  if constexpr (kKind<T> <= Kind::kInteger) {
    return T(0 - uint64_t(value));
  } else {
    return -value;
  }
}

std::unique_ptr<OperatorPlan> plan_neg(const Chip& chip, const Argument& self,
                                       const Argument& out) {
  const Layout& input = self.layout();
  const auto is_supported = [&](aclDataType dtype) {
    return is_usual(chip, dtype, {ACL_DOUBLE, ACL_COMPLEX64, ACL_COMPLEX128}) &&
           !is_one_of(dtype, {ACL_BOOL, ACL_UINT8});
  };
  check_dtype_by(is_supported, chip, self.name, input.dtype);
  check_cast(input.dtype, out);
  check_rank(self);
  check_shape(out, input.shape);
  auto plan = std::make_unique<ElementwisePlan<1>>();
  if (input.is_empty()) return plan;

  plan_views(chip, *plan, {&self}, out);
  const auto loop = [](auto value) -> Arithmetic {
    using T = decltype(value);
    return map_one<T, T, negated<T>>;
  };
  plan->connect(with_type(input.dtype, loop), {{input, input.dtype}, {out.layout(), input.dtype}});
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnNeg, (const aclTensor* self, aclTensor* out), plan_neg, Input{"self", self},
             Output{"out", out})
