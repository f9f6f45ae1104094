// Roots, exponentials, logarithms and the error function of each element.
#include "aclnnop/aclnn_erf.h"
#include "aclnnop/aclnn_erfc.h"
#include "aclnnop/aclnn_exp.h"
#include "aclnnop/aclnn_exp2.h"
#include "aclnnop/aclnn_expm1.h"
#include "aclnnop/aclnn_log.h"
#include "aclnnop/aclnn_log10.h"
#include "aclnnop/aclnn_log1p.h"
#include "aclnnop/aclnn_log2.h"
#include "aclnnop/aclnn_logaddexp.h"
#include "aclnnop/aclnn_reciprocal.h"
#include "aclnnop/aclnn_rsqrt.h"
#include "aclnnop/aclnn_sqrt.h"
#include "ops/elementwise/maps.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

template <DtypeSet kTakes, class Function>
Map exponential(Function function) {
  return map_of<1, Typing::kFloating, kTakes>(function);
}

// Of the integers, some of these take only two.
constexpr DtypeSet kBoolOrInt64 = set_of(ACL_BOOL, ACL_INT64);

template <class T>
T log_to_base_2(T x) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::log2(x);
  } else {
    return std::log(x) / M_LN2;
  }
}

const Map kRsqrtMap =
    exponential<kReals | kComplexes>([](auto x) { return decltype(x)(1) / std::sqrt(x); });
const Map kExp2Map = exponential<kReals>([](auto x) { return std::exp2(x); });
const Map kExpm1Map =
    exponential<kShortFloats | kBoolOrInt64>([](auto x) { return std::expm1(x); });
const Map kLog2Map = exponential<kReals | kComplexes>([](auto x) { return log_to_base_2(x); });
const Map kLog10Map = exponential<kReals | kComplexes>([](auto x) { return std::log10(x); });
const Map kLog1pMap = exponential<kReals>([](auto x) { return std::log1p(x); });
const Map kErfMap = exponential<kFloats | kBoolOrInt64>([](auto x) { return std::erf(x); });
const Map kErfcMap = exponential<kFloats | kBoolOrInt64>([](auto x) { return std::erfc(x); });
const Map kExpMap =
    exponential<kFloats | kComplexes | kBoolOrInt64>([](auto x) { return std::exp(x); });
const Map kLogMap = exponential<kReals | kComplexes>([](auto x) { return std::log(x); });
const Map kLogAddExpMap = map_of<2, Typing::kFloating, kReals>([](auto a, auto b) {
  return a == b ? a + decltype(a)(M_LN2) : std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
});

}  // namespace

const Map emu::kSqrtMap = exponential<kReals | kComplexes>([](auto x) { return std::sqrt(x); });
const Map emu::kReciprocalMap =
    exponential<kReals | kComplexes>([](auto x) { return decltype(x)(1) / x; });

EMU_OPERATOR(aclnnSqrt, (const aclTensor* self, aclTensor* out), kSqrtMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceSqrt, (aclTensor * self), kSqrtMap, Input{"self", self},
             Output{"self", self})
EMU_OPERATOR(aclnnRsqrt, (const aclTensor* self, aclTensor* out), kRsqrtMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceRsqrt, (aclTensor * selfRef), kRsqrtMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnReciprocal, (const aclTensor* self, aclTensor* out), kReciprocalMap,
             Input{"self", self}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceReciprocal, (const aclTensor* selfRef), kReciprocalMap,
             Input{"selfRef", selfRef}, Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnExp, (const aclTensor* self, aclTensor* out), kExpMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceExp, (aclTensor * selfRef), kExpMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnExp2, (const aclTensor* self, aclTensor* out), kExp2Map, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceExp2, (aclTensor * selfRef), kExp2Map, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnExpm1, (const aclTensor* self, aclTensor* out), kExpm1Map, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceExpm1, (aclTensor * selfRef), kExpm1Map, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnLog, (const aclTensor* self, aclTensor* out), kLogMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceLog, (aclTensor * selfRef), kLogMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnLog2, (const aclTensor* self, const aclTensor* out), kLog2Map,
             Input{"self", self}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceLog2, (const aclTensor* selfRef), kLog2Map, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnLog10, (const aclTensor* self, aclTensor* out), kLog10Map, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceLog10, (aclTensor * selfRef), kLog10Map, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnLog1p, (const aclTensor* self, aclTensor* out), kLog1pMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceLog1p, (aclTensor * selfRef), kLog1pMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnErf, (const aclTensor* self, aclTensor* out), kErfMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceErf, (aclTensor * selfRef), kErfMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnErfc, (const aclTensor* self, aclTensor* out), kErfcMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceErfc, (const aclTensor* selfRef), kErfcMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnLogAddExp, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             kLogAddExpMap, Input{"self", self}, Input{"other", other}, Output{"out", out})
