// The circular and hyperbolic functions of each element.
#include "aclnnop/aclnn_acos.h"
#include "aclnnop/aclnn_acosh.h"
#include "aclnnop/aclnn_asin.h"
#include "aclnnop/aclnn_asinh.h"
#include "aclnnop/aclnn_atan.h"
#include "aclnnop/aclnn_atan2.h"
#include "aclnnop/aclnn_atanh.h"
#include "aclnnop/aclnn_cos.h"
#include "aclnnop/aclnn_cosh.h"
#include "aclnnop/aclnn_sin.h"
#include "aclnnop/aclnn_sinh.h"
#include "aclnnop/aclnn_tan.h"
#include "aclnnop/aclnn_tanh.h"
#include "ops/elementwise/maps.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

template <DtypeSet kTakes = kReals | kComplexes, class Function>
Map angular(Function function) {
  return map_of<1, Typing::kFloating, kTakes>(function);
}

const Map kSinMap = angular([](auto x) { return std::sin(x); });
const Map kCosMap = angular([](auto x) { return std::cos(x); });
const Map kTanMap = angular([](auto x) { return std::tan(x); });
const Map kAsinMap = angular<kReals>([](auto x) { return std::asin(x); });
const Map kAcosMap = angular<kReals>([](auto x) { return std::acos(x); });
const Map kAtanMap = angular<kReals>([](auto x) { return std::atan(x); });
const Map kSinhMap = angular([](auto x) { return std::sinh(x); });
const Map kCoshMap = angular([](auto x) { return std::cosh(x); });
const Map kTanhMap = angular<kReals & ~set_of(ACL_DOUBLE)>([](auto x) { return std::tanh(x); });
const Map kAsinhMap = angular([](auto x) { return std::asinh(x); });
const Map kAcoshMap = angular([](auto x) { return std::acosh(x); });
const Map kAtanhMap = angular([](auto x) { return std::atanh(x); });
const Map kAtan2Map =
    map_of<2, Typing::kFloating, kReals>([](auto y, auto x) { return std::atan2(y, x); });

}  // namespace

EMU_OPERATOR(aclnnSin, (const aclTensor* self, aclTensor* out), kSinMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceSin, (aclTensor * selfRef), kSinMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnCos, (const aclTensor* input, aclTensor* out), kCosMap, Input{"input", input},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceCos, (aclTensor * inputRef), kCosMap, Input{"inputRef", inputRef},
             Output{"inputRef", inputRef})
EMU_OPERATOR(aclnnTan, (const aclTensor* self, aclTensor* out), kTanMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceTan, (const aclTensor* selfRef), kTanMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnAsin, (const aclTensor* self, aclTensor* out), kAsinMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceAsin, (aclTensor * selfRef), kAsinMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnAcos, (const aclTensor* input, aclTensor* out), kAcosMap, Input{"input", input},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceAcos, (aclTensor * inputRef), kAcosMap, Input{"inputRef", inputRef},
             Output{"inputRef", inputRef})
EMU_OPERATOR(aclnnAtan, (const aclTensor* input, aclTensor* out), kAtanMap, Input{"input", input},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceAtan, (aclTensor * inputRef), kAtanMap, Input{"inputRef", inputRef},
             Output{"inputRef", inputRef})
EMU_OPERATOR(aclnnAtan2, (const aclTensor* self, const aclTensor* other, aclTensor* out), kAtan2Map,
             Input{"self", self}, Input{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceAtan2, (aclTensor * selfRef, aclTensor* other), kAtan2Map,
             Input{"selfRef", selfRef}, Input{"other", other}, Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnSinh, (const aclTensor* self, aclTensor* out), kSinhMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceSinh, (aclTensor * selfRef), kSinhMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnCosh, (const aclTensor* self, aclTensor* out), kCoshMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceCosh, (aclTensor * selfRef), kCoshMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnTanh, (const aclTensor* self, aclTensor* out), kTanhMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceTanh, (aclTensor * selfRef), kTanhMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnAsinh, (const aclTensor* input, aclTensor* out), kAsinhMap, Input{"input", input},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceAsinh, (aclTensor * inputRef), kAsinhMap, Input{"inputRef", inputRef},
             Output{"inputRef", inputRef})
EMU_OPERATOR(aclnnAcosh, (const aclTensor* self, aclTensor* out), kAcoshMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceAcosh, (aclTensor * selfRef), kAcoshMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnAtanh, (const aclTensor* input, aclTensor* out), kAtanhMap, Input{"input", input},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceAtanh, (aclTensor * inputRef), kAtanhMap, Input{"inputRef", inputRef},
             Output{"inputRef", inputRef})
