// The larger or the smaller of two elements, and limits that are tensors. NaN spreads.
#include "aclnnop/aclnn_clamp.h"
#include "aclnnop/aclnn_maximum.h"
#include "aclnnop/aclnn_minimum.h"
#include "ops/elementwise/maps.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

template <class T>
T larger(T a, T b) {
  return a < b || b != b ? b : a;
}

template <class T>
T smaller(T a, T b) {
  return b < a || b != b ? b : a;
}

}  // namespace

const Map emu::kMaximumMap =
    map_of<2, Typing::kPromoted, kReals>([](auto a, auto b) { return larger(a, b); });
const Map emu::kMinimumMap =
    map_of<2, Typing::kPromoted, kReals>([](auto a, auto b) { return smaller(a, b); });

namespace {

const Map kAtLeastMap = kMaximumMap.taking(~kBools);
const Map kAtMostMap = kMinimumMap.taking(~kBools);
const Map kBetweenMap = map_of<3, Typing::kPromoted, kFloats | kIntegers>(
    [](auto x, auto low, auto high) { return smaller(larger(x, low), high); });

Plan plan_clamp_tensor(const Chip& chip, const Argument& self, const Argument* low,
                       const Argument* high, const Argument& out) {
  if (!low && !high) fail(ACLNN_ERR_PARAM_NULLPTR, "clipValueMin and clipValueMax are both NULL");
  Plan plan = !high  ? kAtLeastMap(chip, self, *low, out)
              : !low ? kAtMostMap(chip, self, *high, out)
                     : kBetweenMap(chip, self, *low, *high, out);
  plan->attributes.push_back(low != nullptr);
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnMaximum, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             kMaximumMap, Input{"self", self}, Input{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnMinimum, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             kMinimumMap, Input{"self", self}, Input{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnClampMinTensor,
             (const aclTensor* self, const aclTensor* clipValueMin, aclTensor* out), kAtLeastMap,
             Input{"self", self}, Input{"clipValueMin", clipValueMin}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceClampMinTensor, (aclTensor * selfRef, const aclTensor* clipValueMin),
             kAtLeastMap, Input{"selfRef", selfRef}, Input{"clipValueMin", clipValueMin},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnClampMaxTensor, (const aclTensor* self, const aclTensor* max, aclTensor* out),
             kAtMostMap, Input{"self", self}, Input{"max", max}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceClampMaxTensor, (aclTensor * selfRef, const aclTensor* max), kAtMostMap,
             Input{"selfRef", selfRef}, Input{"max", max}, Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnClampTensor,
             (const aclTensor* self, const aclTensor* clipValueMin, const aclTensor* clipValueMax,
              aclTensor* out),
             plan_clamp_tensor, Input{"self", self}, OptionalInput{"clipValueMin", clipValueMin},
             OptionalInput{"clipValueMax", clipValueMax}, Output{"out", out})
