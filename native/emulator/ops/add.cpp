// aclnnAdd: self + alpha * other, with broadcasting.
#include <cstring>

#include "aclnnop/aclnn_add.h"
#include "ops/framework/elementwise.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

// Integers wrap, as on a device.
template <class T>
auto adder(const Number& alpha) {
  if constexpr (std::is_same_v<T, Bool>) {
    return [on = alpha.integer != 0](T a, T b) { return Bool(a != T{} || (on && b != T{})); };
  } else if constexpr (std::is_integral_v<T>) {
    return [scale = uint64_t(alpha.integer)](T a, T b) { return T(a + scale * b); };
  } else if constexpr (kKind<T> == Kind::kFloat) {
    using Wide = std::conditional_t<kIsNarrow<T>, float, T>;
    return [scale = Wide(alpha.floating.real())](T a, T b) { return T(Wide(a) + scale * Wide(b)); };
  } else {
    // Multiplying by a complex 1 would turn an infinite part into NaN.
    return [scale = T(alpha.floating)](T a, T b) { return a + (scale == T(1) ? b : scale * b); };
  }
}

template <class T>
void add_scaled(const void* const* inputs, void* const* outputs, const Number& alpha,
                int64_t count) {
  const auto sum = adder<T>(alpha);
  const T *a = static_cast<const T*>(inputs[0]), *b = static_cast<const T*>(inputs[1]);
  T* out = static_cast<T*>(outputs[0]);
  for (int64_t i = 0; i < count; ++i) out[i] = sum(a[i], b[i]);
}

std::unique_ptr<OperatorPlan> plan_add(const Chip& chip, const Argument& self,
                                       const Argument& other, const aclScalar* scale,
                                       const Argument& out) {
  const Descriptor<aclScalar> alpha = *registry<aclScalar>().get(scale, "alpha");
  for (const Argument* tensor : {&self, &other, &out}) {
    check_dtype(chip, *tensor, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128});
    check_rank(*tensor);
  }
  auto plan = std::make_unique<ElementwisePlan<2>>();
  plan->problem.scalar = number_in(alpha, "alpha");
  const aclDataType sum = promote(self.layout().dtype, other.layout().dtype);
  if (!can_cast(alpha.dtype, sum == ACL_BOOL ? ACL_INT64 : sum)) {
    refuse("alpha has dtype ", dtype_name(alpha.dtype), ", which cannot be cast to ",
           dtype_name(sum), ", the dtype of the sum");
  }
  if (!can_cast(sum, out.layout().dtype)) {
    refuse("out has dtype ", dtype_name(out.layout().dtype), ", but the sum is ", dtype_name(sum),
           ", which cannot be cast to that");
  }
  check_shape(out, broadcast_shape({&self, &other}));
  plan->attributes = {alpha.dtype, 0, 0};
  std::memcpy(&plan->attributes[1], alpha.value, sizeof alpha.value);
  if (out.layout().is_empty()) return plan;

  plan_views(chip, *plan, {&self, &other}, out);
  for (const Argument* tensor : {&self, &other, &out}) {
    const Layout& layout = tensor->layout();
    if (layout.dtype != sum) plan->workspace_bytes += temporary_bytes(layout, sum);
  }
  const auto loop = [](auto value) -> Arithmetic { return add_scaled<decltype(value)>; };
  plan->connect(with_type(sum, loop),
                {{self.layout(), sum}, {other.layout(), sum}, {out.layout(), sum}});
  return plan;
}

}  // namespace

aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                     const aclScalar* alpha, aclTensor* out, uint64_t* size,
                                     aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnAdd", size, executor};
  return stage.plan(plan_add, Input{"self", self}, Input{"other", other}, alpha,
                    Output{"out", out});
}

aclnnStatus aclnnAdd(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}
