// Activation functions and their gradients.
#include "aclnnop/aclnn_gelu.h"
#include "aclnnop/aclnn_gelu_backward.h"
#include "aclnnop/aclnn_gelu_backward_v2.h"
#include "aclnnop/aclnn_gelu_v2.h"
#include "aclnnop/aclnn_hardtanh_backward.h"
#include "aclnnop/aclnn_leaky_relu.h"
#include "aclnnop/aclnn_leaky_relu_backward.h"
#include "aclnnop/aclnn_relu.h"
#include "aclnnop/aclnn_sigmoid.h"
#include "aclnnop/aclnn_sigmoid_backward.h"
#include "aclnnop/aclnn_silu.h"
#include "aclnnop/aclnn_silu_backward.h"
#include "aclnnop/aclnn_softplus.h"
#include "aclnnop/aclnn_softplus_backward.h"
#include "aclnnop/aclnn_tanh_backward.h"
#include "aclnnop/aclnn_threshold.h"
#include "aclnnop/aclnn_threshold_backward.h"
#include "ops/elementwise/maps.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

template <class T>
T logistic(T x) {
  return T(1) / (T(1) + std::exp(-x));
}

template <class T>
T conjugate(T x) {
  if constexpr (kKind<T> == Kind::kComplex) {
    return std::conj(x);
  } else {
    return x;
  }
}

// GELU is x times this. The other form has a tanh in place of the error function.
float gaussian_share(float x) { return std::erfc(-x * float(M_SQRT1_2)) / 2; }

constexpr float kTanhScale = M_2_SQRTPI * M_SQRT1_2, kTanhCubic = 0.044715f;

float tanh_share(float x) { return (1 + std::tanh(kTanhScale * x * (1 + kTanhCubic * x * x))) / 2; }

float gelu_slope(float x, bool uses_tanh) {
  if (!uses_tanh) return gaussian_share(x) + x * kTanhScale / 2 * std::exp(-x * x / 2);
  const float share = tanh_share(x);
  return share + 2 * x * share * (1 - share) * kTanhScale * (1 + 3 * kTanhCubic * x * x);
}

constexpr DtypeSet kRectified = kShortFloats | kBytes | set_of(ACL_INT32);

const Map kReluMap =
    map_of<1, Typing::kSame, kRectified | kLongIntegers>([](auto x) { return x < 0 ? 0 : x; });
const Map kThresholdMap = map_of<1, Typing::kPromoted, kShortFloats | kIntegers>(
    [](auto x, const Numbers& given) { return x <= like(x, given[0]) ? like(x, given[1]) : x; });
const Map kThresholdSlopeMap = map_of<2, Typing::kSame, kRectified, kLongIntegers>(
    [](auto grad, auto x, const Numbers& given) { return x <= like(x, given[0]) ? 0 : grad; });
const Map kLeakyMap = map_of<1, Typing::kPromoted, kFloats>(
    [](auto x, const Numbers& slope) { return x > 0 ? x : x * like(x, slope[0]); });
const Map kLeakySlopeMap =
    map_of<2, Typing::kPromoted, kFloats>([](auto grad, auto x, const Numbers& slope) {
      return x > 0 ? grad : grad * like(x, slope[0]);
    });
const Map kHardtanhSlopeMap =
    map_of<2, Typing::kSame, kShortFloats>([](float grad, float x, const Numbers& limits) {
      return x <= limits[0].as<float>() || x >= limits[1].as<float>() ? 0 : grad;
    });
const Map kSigmoidMap =
    map_of<1, Typing::kFloating, kReals | kComplexes>([](auto x) { return logistic(x); });
const Map kSigmoidSlopeMap = map_of<2, Typing::kPromoted, kFloats | kComplexes>(
    [](auto grad, auto y) { return grad * conjugate((decltype(y)(1) - y) * y); });
const Map kTanhSlopeMap =
    map_of<2, Typing::kSame, kFloats>([](auto grad, auto y) { return grad * (1 - y * y); });
const Map kSiluMap =
    map_of<1, Typing::kSame, kShortFloats>([](float x) { return x * logistic(x); });
const Map kSiluSlopeMap = map_of<2, Typing::kPromoted, kShortFloats>([](float grad, float x) {
  const float share = logistic(x);
  return grad * share * (1 + x * (1 - share));
});
const Map kGeluMap = map_of<1, Typing::kSame, kShortFloats>([](float x, const Numbers& uses_tanh) {
  return x * (uses_tanh[0].integer ? tanh_share(x) : gaussian_share(x));
});
const Map kGeluSlopeMap =
    map_of<2, Typing::kPromoted, kShortFloats>([](float grad, float x, const Numbers& uses_tanh) {
      return grad * gelu_slope(x, uses_tanh[0].integer);
    });
// The numbers are beta, and the threshold above which the function is x itself.
const Map kSoftplusMap =
    map_of<1, Typing::kPromoted, kShortFloats>([](float x, const Numbers& given) {
      const float beta = given[0].as<float>();
      return x * beta > given[1].as<float>() ? x : std::log1p(std::exp(x * beta)) / beta;
    });
const Map kSoftplusSlopeMap =
    map_of<2, Typing::kPromoted, kFloats>([](auto grad, auto x, const Numbers& given) {
      const auto scaled = x * like(x, given[0]);
      return scaled > like(x, given[1]) ? grad : grad * logistic(scaled);
    });

Plan plan_leaky_relu_backward(const Chip& chip, const Argument& grad, const Argument& self,
                              const MapPart& slope, bool self_is_result, const Argument& out) {
  if (self_is_result && number_in(slope.scalar, slope.name).as<double>() < 0) {
    refuse("negativeSlope is negative, so the result does not tell the sign of the input");
  }
  return kLeakySlopeMap(chip, grad, self, slope, out);
}

Plan plan_gelu_v2(const Chip& chip, const Argument& x, int64_t approximate, const Argument& y) {
  if (approximate != 0 && approximate != 1) {
    refuse("approximate is ", approximate, ", but must be 0 (none) or 1 (tanh)");
  }
  return kGeluMap(chip, x, double(approximate), y);
}

Plan plan_gelu_backward_v2(const Chip& chip, const Argument& grad, const Argument& self,
                           const char* approximate, const Argument& out) {
  const std::string form = abi::non_null(approximate, "approximate", ACLNN_ERR_PARAM_NULLPTR);
  if (form != "none" && form != "tanh")
    refuse("approximate is ", form, ", but must be none or tanh");
  return kGeluSlopeMap(chip, grad, self, double(form == "tanh"), out);
}

}  // namespace

EMU_OPERATOR(aclnnRelu, (const aclTensor* self, const aclTensor* out), kReluMap,
             Input{"self", self}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceRelu, (aclTensor * selfRef), kReluMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnThreshold,
             (const aclTensor* self, const aclScalar* threshold, const aclScalar* value,
              aclTensor* out),
             kThresholdMap, Input{"self", self}, ScalarInput{"threshold", threshold},
             ScalarInput{"value", value}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceThreshold,
             (aclTensor * selfRef, const aclScalar* threshold, const aclScalar* value),
             kThresholdMap, Input{"selfRef", selfRef}, ScalarInput{"threshold", threshold},
             ScalarInput{"value", value}, Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnThresholdBackward,
             (const aclTensor* gradOutput, const aclTensor* self, const aclScalar* threshold,
              aclTensor* out),
             kThresholdSlopeMap, Input{"gradOutput", gradOutput}, Input{"self", self},
             ScalarInput{"threshold", threshold}, Output{"out", out})
EMU_OPERATOR(aclnnLeakyRelu,
             (const aclTensor* self, const aclScalar* negativeSlope, aclTensor* out), kLeakyMap,
             Input{"self", self}, ScalarInput{"negativeSlope", negativeSlope}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceLeakyRelu, (aclTensor * selfRef, const aclScalar* negativeSlope),
             kLeakyMap, Input{"selfRef", selfRef}, ScalarInput{"negativeSlope", negativeSlope},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnLeakyReluBackward,
             (const aclTensor* gradOutput, const aclTensor* self, const aclScalar* negativeSlope,
              bool selfIsResult, aclTensor* out),
             plan_leaky_relu_backward, Input{"gradOutput", gradOutput}, Input{"self", self},
             ScalarInput{"negativeSlope", negativeSlope}, selfIsResult, Output{"out", out})
EMU_OPERATOR(aclnnHardtanhBackward,
             (const aclTensor* gradOutput, const aclTensor* self, const aclScalar* min,
              const aclScalar* max, aclTensor* out),
             kHardtanhSlopeMap, Input{"gradOutput", gradOutput}, Input{"self", self},
             ScalarInput{"min", min}, ScalarInput{"max", max}, Output{"out", out})
EMU_OPERATOR(aclnnSigmoid, (const aclTensor* self, aclTensor* out), kSigmoidMap,
             Input{"self", self}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceSigmoid, (aclTensor * selfRef), kSigmoidMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnSigmoidBackward,
             (const aclTensor* gradOutput, const aclTensor* output, aclTensor* gradInput),
             kSigmoidSlopeMap, Input{"gradOutput", gradOutput}, Input{"output", output},
             Output{"gradInput", gradInput})
EMU_OPERATOR(aclnnTanhBackward,
             (const aclTensor* gradOutput, const aclTensor* output, aclTensor* gradInput),
             kTanhSlopeMap, Input{"gradOutput", gradOutput}, Input{"output", output},
             Output{"gradInput", gradInput})
EMU_OPERATOR(aclnnSilu, (const aclTensor* self, aclTensor* out), kSiluMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnSiluBackward,
             (const aclTensor* gradOutput, const aclTensor* self, aclTensor* gradInput),
             kSiluSlopeMap, Input{"gradOutput", gradOutput}, Input{"self", self},
             Output{"gradInput", gradInput})
EMU_OPERATOR(aclnnGelu, (const aclTensor* self, aclTensor* out), kGeluMap, Input{"self", self}, 0.0,
             Output{"out", out})
EMU_OPERATOR(aclnnGeluV2, (const aclTensor* x, int64_t approximate, aclTensor* y), plan_gelu_v2,
             Input{"x", x}, approximate, Output{"y", y})
EMU_OPERATOR(aclnnGeluBackward,
             (const aclTensor* gradOutput, const aclTensor* self, const aclTensor* gradInput),
             kGeluSlopeMap, Input{"gradOutput", gradOutput}, Input{"self", self}, 0.0,
             Output{"gradInput", gradInput})
EMU_OPERATOR(aclnnGeluBackwardV2,
             (const aclTensor* gradOutput, const aclTensor* self, char* approximate,
              aclTensor* gradInput),
             plan_gelu_backward_v2, Input{"gradOutput", gradOutput}, Input{"self", self},
             approximate, Output{"gradInput", gradInput})
EMU_OPERATOR(aclnnSoftplus,
             (const aclTensor* self, const aclScalar* beta, const aclScalar* threshold,
              aclTensor* out),
             kSoftplusMap, Input{"self", self}, ScalarInput{"beta", beta},
             ScalarInput{"threshold", threshold}, Output{"out", out})
EMU_OPERATOR(aclnnSoftplusBackward,
             (const aclTensor* gradOutput, const aclTensor* self, const aclScalar* beta,
              const aclScalar* threshold, aclTensor* gradInput),
             kSoftplusSlopeMap, Input{"gradOutput", gradOutput}, Input{"self", self},
             ScalarInput{"beta", beta}, ScalarInput{"threshold", threshold},
             Output{"gradInput", gradInput})
