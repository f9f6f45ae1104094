// aclnnClamp, its forms with one limit, and aclnnHardtanh: each element, limited to a range.
#include "aclnnop/aclnn_clamp.h"
#include "aclnnop/aclnn_hardtanh.h"
#include "ops/framework/elementwise.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"
#include "ops/framework/vectors.h"

using namespace emu;

namespace {

// NaN spreads, from a limit too.
template <class T>
void clamp_run(const void* const* inputs, void* const* outputs, const Numbers& limits,
               int64_t count) {
  const T low = limits[0].as<T>(), high = limits[1].as<T>();
  const T* values = static_cast<const T*>(inputs[0]);
  T* out = static_cast<T*>(outputs[0]);
  for (int64_t i = 0; i < count; ++i) {
    const T raised = values[i] < low || low != low ? low : values[i];
    out[i] = raised > high || high != high ? high : raised;
  }
}

std::unique_ptr<OperatorPlan> plan_clamp(const Chip& chip, const Argument& self,
                                         const aclScalar* low, const aclScalar* high,
                                         const Argument& out) {
  if (!low && !high) fail(ACLNN_ERR_PARAM_NULLPTR, "clipValueMin and clipValueMax are both NULL");
  for (const Argument* tensor : {&self, &out}) check_number(chip, *tensor, {ACL_DOUBLE, ACL_INT16});
  check_rank(self);
  check_shape(out, self.layout().shape);
  auto plan = std::make_unique<ElementwisePlan<1>>();
  std::optional<Scalar> limits[2];
  if (low) limits[0] = scalar_in(low, "clipValueMin");
  if (high) limits[1] = scalar_in(high, "clipValueMax");
  aclDataType common = self.layout().dtype;
  for (const auto& limit : limits) {
    plan->attributes.push_back(limit.has_value());
    if (limit) add_to_key(plan->attributes, *limit);
    if (limit && chip.traits().is_regbase) common = promote_on_950(common, limit->dtype);
  }
  if (self.layout().is_empty()) return plan;

  check_cast(common, out);
  if (!chip.traits().is_regbase) common = out.layout().dtype;
  plan_views(chip, *plan, {&self}, out);
  Numbers& numbers = plan->problem.numbers = {{{INT64_MIN, -INFINITY}, {INT64_MAX, INFINITY}}};
  for (const int i : {0, 1}) {
    if (limits[i]) numbers[i] = number_as(*limits[i], common);
  }
  const bool is_integer = kind_of(common) == Kind::kInteger;
  const aclDataType wide = is_integer ? ACL_INT64 : common == ACL_DOUBLE ? ACL_DOUBLE : ACL_FLOAT;
  plan->connect(is_integer           ? vectorised<clamp_run<int64_t>>()
                : wide == ACL_DOUBLE ? vectorised<clamp_run<double>>()
                                     : vectorised<clamp_run<float>>(),
                {{self.layout(), wide}, {out.layout(), wide}});
  return plan;
}

constexpr const aclScalar* kNoLimit = nullptr;

Plan plan_hardtanh(const Chip& chip, const Argument& self, const aclScalar* low,
                   const aclScalar* high, const Argument& out) {
  scalar_in(low, "clipValueMin");
  scalar_in(high, "clipValueMax");
  check_same_dtype(out, self);
  return plan_clamp(chip, self, low, high, out);
}

}  // namespace

EMU_OPERATOR(aclnnClamp,
             (const aclTensor* self, const aclScalar* clipValueMin, const aclScalar* clipValueMax,
              aclTensor* out),
             plan_clamp, Input{"self", self}, clipValueMin, clipValueMax, Output{"out", out})

EMU_OPERATOR(aclnnClampMin, (const aclTensor* self, const aclScalar* clipValueMin, aclTensor* out),
             plan_clamp, Input{"self", self}, clipValueMin, kNoLimit, Output{"out", out})
EMU_OPERATOR(aclnnClampMax, (const aclTensor* self, const aclScalar* clipValueMax, aclTensor* out),
             plan_clamp, Input{"self", self}, kNoLimit, clipValueMax, Output{"out", out})
EMU_OPERATOR(aclnnInplaceClampMax, (const aclTensor* selfRef, const aclScalar* clipValueMax),
             plan_clamp, Input{"selfRef", selfRef}, kNoLimit, clipValueMax,
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnHardtanh,
             (const aclTensor* self, const aclScalar* clipValueMin, const aclScalar* clipValueMax,
              aclTensor* out),
             plan_hardtanh, Input{"self", self}, clipValueMin, clipValueMax, Output{"out", out})
EMU_OPERATOR(aclnnInplaceHardtanh,
             (aclTensor * selfRef, const aclScalar* clipValueMin, const aclScalar* clipValueMax),
             plan_hardtanh, Input{"selfRef", selfRef}, clipValueMin, clipValueMax,
             Output{"selfRef", selfRef})
