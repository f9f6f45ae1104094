// aclnnSWhere and the masked fills: one of two values, as a mask says, with broadcasting.
#include "aclnnop/aclnn_masked_fill_scalar.h"
#include "aclnnop/aclnn_masked_fill_tensor.h"
#include "aclnnop/aclnn_s_where.h"
#include "ops/families/copies.h"
#include "ops/framework/dtype_sets.h"
#include "ops/framework/elementwise.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"
#include "ops/framework/vectors.h"

using namespace emu;

namespace {

template <class T>
void choose(const void* const* inputs, void* const* outputs, const Numbers&, int64_t count) {
  const auto* condition = static_cast<const uint8_t*>(inputs[0]);
  const T *self = static_cast<const T*>(inputs[1]), *other = static_cast<const T*>(inputs[2]);
  T* out = static_cast<T*>(outputs[0]);
  for (int64_t i = 0; i < count; ++i) {
    const T a = self[i], b = other[i];  // Loading both lets the compiler use vectors.
    out[i] = condition[i] ? a : b;
  }
}

// The element that is not chosen may be uninitialised.
bool is_choice_defined(const void* const* inputs, const bool* is_initialised) {
  return is_initialised[0] && is_initialised[*static_cast<const uint8_t*>(inputs[0]) ? 1 : 2];
}

void connect_choice(ElementwisePlan<3>& plan, const Layout& mask, const Layout& chosen,
                    const Layout& otherwise, const Layout& out, aclDataType common) {
  const auto loop = [](auto value) -> Arithmetic { return vectorised<choose<decltype(value)>>(); };
  plan.connect(with_word(item_size(common), loop),
               {{mask, mask.dtype}, {chosen, common}, {otherwise, common}, {out, common}});
  plan.problem.is_defined = is_choice_defined;
}

std::unique_ptr<OperatorPlan> plan_s_where(const Chip& chip, const Argument& condition,
                                           const Argument& self, const Argument& other,
                                           const Argument& out) {
  if (chip.arch == Arch::k310B) refuse(chip.name, " does not have this operator");
  for (const Argument* tensor : {&self, &other, &out}) {
    check_dtype(
        chip, *tensor,
        {ACL_DOUBLE, ACL_INT16, ACL_UINT16, ACL_UINT32, ACL_UINT64, ACL_COMPLEX64, ACL_COMPLEX128});
  }
  const Layout &mask = condition.layout(), &output = out.layout();
  if (!is_one_of(mask.dtype, {ACL_BOOL, ACL_UINT8})) {
    refuse("condition has dtype ", dtype_name(mask.dtype), ", but must be bool or uint8");
  }
  for (const Argument* input : {&condition, &self, &other}) check_rank(*input);
  check_shape(out, broadcast_shape({&condition, &self, &other}));
  auto plan = std::make_unique<ElementwisePlan<3>>();
  if (output.is_empty()) return plan;

  const aclDataType common = promote(self.layout().dtype, other.layout().dtype);
  // A device casts any other result to the dtype of out, and finds this only as it copies there.
  if (common == ACL_BOOL && output.dtype != ACL_BOOL) {
    fail(ACLNN_ERR_INNER_NULLPTR, "out has dtype ", dtype_name(output.dtype),
         ", but must be bool, as self and other are");
  }
  plan->workspace_bytes = kLeastWorkspace;
  for (const Argument* input : {&condition, &self, &other}) plan_input(*plan, *input, true);
  plan_output(chip, *plan, out);
  if (mask.dtype != ACL_BOOL) plan->workspace_bytes += temporary_bytes(mask);
  for (const Argument* tensor : {&self, &other, &out}) {
    const Layout& layout = tensor->layout();
    if (layout.dtype != common) plan->workspace_bytes += temporary_bytes(layout, common);
  }
  // The other dtypes go to the AI CPU.
  plan->cacheable = is_one_of(common, {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_INT8, ACL_UINT8,
                                       ACL_INT32, ACL_INT64, ACL_BOOL});

  connect_choice(*plan, mask, self.layout(), other.layout(), output, common);
  return plan;
}

// `value` is the layout of the tensor or the constant that fills.
std::unique_ptr<ElementwisePlan<3>> plan_masked_fill(const Chip& chip, const Argument& self,
                                                     const Argument& mask, const Layout& value) {
  check_dtype_in(kShortFloats | set_of(ACL_INT8, ACL_INT32, ACL_INT64, ACL_BOOL), chip, self);
  check_dtype_in(set_of(ACL_BOOL), chip, mask);
  for (const Argument* tensor : {&self, &mask}) check_rank(*tensor);
  check_shape(self, broadcast_shape({&self, &mask}));
  auto plan = std::make_unique<ElementwisePlan<3>>();
  const Layout& target = self.layout();
  if (target.is_empty()) return plan;

  plan_views(chip, *plan, {&self, &mask}, self);
  require_conversion(chip, value.dtype, target.dtype);
  connect_choice(*plan, mask.layout(), value, target, target, target.dtype);
  return plan;
}

Plan plan_masked_fill_scalar(const Chip& chip, const Argument& self, const Argument& mask,
                             const aclScalar* given, const Argument&) {
  const Scalar value = scalar_in(given, "value");
  Layout constant;
  constant.dtype = self.layout().dtype;
  auto plan = plan_masked_fill(chip, self, mask, constant);
  plan->problem.sources = {1, kConstantInput, 0, 2};
  plan->problem.constant = cast_scalar(value, constant.dtype);
  add_to_key(plan->attributes, value);
  return plan;
}

Plan plan_masked_fill_tensor(const Chip& chip, const Argument& self, const Argument& mask,
                             const Argument& value, const Argument&) {
  auto plan = plan_masked_fill(chip, self, mask, single_element(value));
  plan->problem.sources = {1, 2, 0, 3};
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnSWhere,
             (const aclTensor* condition, const aclTensor* self, const aclTensor* other,
              aclTensor* out),
             plan_s_where, Input{"condition", condition}, Input{"self", self},
             Input{"other", other}, Output{"out", out})

EMU_OPERATOR(aclnnInplaceMaskedFillScalar,
             (aclTensor * selfRef, const aclTensor* mask, const aclScalar* value),
             plan_masked_fill_scalar, Input{"selfRef", selfRef}, Input{"mask", mask}, value,
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnInplaceMaskedFillTensor,
             (aclTensor * selfRef, const aclTensor* mask, const aclTensor* value),
             plan_masked_fill_tensor, Input{"selfRef", selfRef}, Input{"mask", mask},
             Input{"value", value}, Output{"selfRef", selfRef})
