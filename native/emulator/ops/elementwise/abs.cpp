// aclnnAbs: the magnitude of each element.
#include "aclnnop/aclnn_abs.h"
#include "ops/framework/dtype_sets.h"
#include "ops/framework/elementwise.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

// Integers wrap, as on a device.
template <class T>
auto magnitude(T value) {
  if constexpr (kIsNarrow<T>) {
    return T::from_bits(value.bits & 0x7fff);
  } else if constexpr (kKind<T> == Kind::kFloat || kKind<T> == Kind::kComplex) {
    return std::abs(value);
  } else if constexpr (std::is_signed_v<T>) {
    return value < 0 ? T(0 - uint64_t(value)) : value;
  } else {
    return value;
  }
}

std::unique_ptr<OperatorPlan> plan_abs(const Chip& chip, const Argument& self,
                                       const Argument& out) {
  const Layout &input = self.layout(), &output = out.layout();
  if (chip.traits().is_regbase && input.dtype == ACL_COMPLEX32) refuse_as_gap("complex32");
  check_dtype_in(kReals | (chip.is_a2_or_later() ? set_of(ACL_COMPLEX64) : 0), chip, self);
  if (input.dtype != ACL_COMPLEX64) {
    check_same_dtype(out, self);
  } else if (output.dtype != ACL_FLOAT) {
    refuse("out has dtype ", dtype_name(output.dtype), ", but must be float32 for complex64");
  }
  check_public_format(self);
  if (output.format != input.format) {
    refuse("out has format ", int{output.format}, ", but must have that of self, ",
           int{input.format});
  }
  check_rank(self);
  check_shape(out, input.shape);
  auto plan = std::make_unique<ElementwisePlan<1>>();
  if (input.is_empty()) return plan;

  plan_views(chip, *plan, {&self}, out);
  const bool is_a_copy = is_one_of(input.dtype, {ACL_UINT8, ACL_BOOL});
  if (is_a_copy && self.tensor->data == out.tensor->data && input.offset == output.offset) {
    plan->not_repeatable_because = "it is a copy whose source and destination are the same";
  }
  const auto loop = [](auto value) -> Arithmetic {
    using T = decltype(value);
    return map_one<T, decltype(magnitude(value)), magnitude<T>>;
  };
  plan->connect(with_type(input.dtype, loop), {{input, input.dtype}, {output, output.dtype}});
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnAbs, (const aclTensor* self, aclTensor* out), plan_abs, Input{"self", self},
             Output{"out", out})
