// Steps of three operands, as optimisers take them: lerp, addcmul and addcdiv.
#include "aclnnop/aclnn_addcdiv.h"
#include "aclnnop/aclnn_addcmul.h"
#include "aclnnop/aclnn_lerp_scalar.h"
#include "aclnnop/aclnn_lerp_tensor.h"
#include "ops/elementwise/maps.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

// Each half is exact at its own end.
template <class T>
T between(T start, T end, T weight) {
  return std::abs(weight) < T(0.5) ? start + weight * (end - start)
                                   : end - (end - start) * (1 - weight);
}

template <class T>
T plus_quotient(T self, T a, T b, const Number& value) {
  if constexpr (std::is_integral_v<T>) {
    return wrapping(self) + wrapping(cast<T>(value.as<double>() * a / b));
  } else {
    return self + value.as<T>() * a / b;
  }
}

}  // namespace

const Map emu::kLerpMap = map_of<3, Typing::kSame, kShortFloats>(
    [](auto start, auto end, auto weight) { return between(start, end, weight); });
const Map emu::kLerpByNumberMap =
    map_of<2, Typing::kPromoted, kShortFloats>([](auto start, auto end, const Numbers& weight) {
      return between(start, end, like(start, weight[0]));
    });
const Map emu::kAddcmulMap =
    overflowing(map_of<3, Typing::kPromoted, kFloats | kLongIntegers | kBytes>(
        [](auto self, auto a, auto b, const Numbers& value) {
          return wrapping(self) + wrapping(like(self, value[0])) * wrapping(a) * wrapping(b);
        }));
const Map emu::kAddcdivMap = map_of<3, Typing::kPromoted, kFloats | set_of(ACL_INT64)>(
    [](auto self, auto a, auto b, const Numbers& value) {
      return plus_quotient(self, a, b, value[0]);
    });

namespace {

Plan plan_lerps(const Chip& chip, const Argument& self, const Argument& end,
                const ScalarInput& weight, const Argument& out) {
  check_same_dtype(end, self);
  return kLerpByNumberMap(chip, self, end, weight, out);
}

}  // namespace

EMU_OPERATOR(aclnnLerp,
             (const aclTensor* self, const aclTensor* end, const aclTensor* weight, aclTensor* out),
             kLerpMap, Input{"self", self}, Input{"end", end}, Input{"weight", weight},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceLerp, (aclTensor * selfRef, const aclTensor* end, const aclTensor* weight),
             kLerpMap, Input{"selfRef", selfRef}, Input{"end", end}, Input{"weight", weight},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnLerps,
             (const aclTensor* self, const aclTensor* end, const aclScalar* weight, aclTensor* out),
             plan_lerps, Input{"self", self}, Input{"end", end}, ScalarInput{"weight", weight},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceLerps,
             (aclTensor * selfRef, const aclTensor* end, const aclScalar* weight), plan_lerps,
             Input{"selfRef", selfRef}, Input{"end", end}, ScalarInput{"weight", weight},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnAddcmul,
             (const aclTensor* self, const aclTensor* tensor1, const aclTensor* tensor2,
              const aclScalar* value, aclTensor* out),
             kAddcmulMap, Input{"self", self}, Input{"tensor1", tensor1}, Input{"tensor2", tensor2},
             ScalarInput{"value", value}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceAddcmul,
             (const aclTensor* selfRef, const aclTensor* tensor1, const aclTensor* tensor2,
              const aclScalar* value),
             kAddcmulMap, Input{"selfRef", selfRef}, Input{"tensor1", tensor1},
             Input{"tensor2", tensor2}, ScalarInput{"value", value}, Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnAddcdiv,
             (const aclTensor* self, const aclTensor* tensor1, const aclTensor* tensor2,
              const aclScalar* value, const aclTensor* out),
             kAddcdivMap, Input{"self", self}, Input{"tensor1", tensor1}, Input{"tensor2", tensor2},
             ScalarInput{"value", value}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceAddcdiv,
             (const aclTensor* selfRef, const aclTensor* tensor1, const aclTensor* tensor2,
              const aclScalar* value),
             kAddcdivMap, Input{"selfRef", selfRef}, Input{"tensor1", tensor1},
             Input{"tensor2", tensor2}, ScalarInput{"value", value}, Output{"selfRef", selfRef})
