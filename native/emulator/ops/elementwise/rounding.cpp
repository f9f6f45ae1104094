// Each element as a whole number, its fraction, and its sign.
#include "aclnnop/aclnn_ceil.h"
#include "aclnnop/aclnn_floor.h"
#include "aclnnop/aclnn_frac.h"
#include "aclnnop/aclnn_round.h"
#include "aclnnop/aclnn_sign.h"
#include "aclnnop/aclnn_signbit.h"
#include "aclnnop/aclnn_trunc.h"
#include "ops/elementwise/maps.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

// Integers stay as they are.
template <DtypeSet kTakes, DtypeSet kAlsoOn950 = 0, class Function>
Map rounding(Function function) {
  Map map = map_of<1, Typing::kSame, kTakes & kFloats>(function);
  map.takes = kTakes;
  map.takes_on_950 = kTakes | kAlsoOn950;
  map.on_int64 = map_of<1, Typing::kSame, kIntegers>([](int64_t x) { return x; }).on_int64;
  return map;
}

// The numbers are how many decimals stay, and 10 to the magnitude of that.
template <class T>
T with_decimals(T x, const Numbers& numbers) {
  const bool keeps_fraction = numbers[0].integer >= 0;
  if constexpr (std::is_integral_v<T>) {
    return keeps_fraction ? x : cast<T>(with_decimals(double(x), numbers));
  } else {
    const T scale = numbers[1].as<T>();
    return keeps_fraction ? std::rint(x * scale) / scale : std::rint(x / scale) * scale;
  }
}

template <class T>
T sign_of(T x) {
  if constexpr (kKind<T> == Kind::kComplex) {
    return x == T{} ? x : x / std::abs(x);
  } else {
    return (x > 0) - (x < 0);
  }
}

const Map kFloorMap =
    rounding<kFloats | kIntegers | kWideUnsigned>([](auto x) { return std::floor(x); });
const Map kCeilMap = rounding<kFloats>([](auto x) { return std::ceil(x); });
const Map kRoundMap = rounding<kFloats | kLongIntegers>([](auto x) { return std::rint(x); });
const Map kTruncMap =
    rounding<kShortFloats, kBytes | set_of(ACL_INT32)>([](auto x) { return std::trunc(x); });
const Map kFracMap = map_of<1, Typing::kSame, kShortFloats | kIntegers>(
    [](auto x) { return std::is_integral_v<decltype(x)> ? 0 : x - std::trunc(x); });
const Map kDecimalsMap = map_of<1, Typing::kSame, kFloats | kLongIntegers>(
    [](auto x, const Numbers& numbers) { return with_decimals(x, numbers); });
const Map kSignMap = map_of<1, Typing::kSame, kFloats | kLongIntegers | kComplexes | kBools>(
    [](auto x) { return sign_of(x); });
const Map kSignbitMap = map_of<1, Typing::kLogical, kReals>([](auto x) { return std::signbit(x); });

Plan plan_round_decimals(const Chip& chip, const Argument& self, int64_t decimals,
                         const Argument& out) {
  return kDecimalsMap(chip, self, double(decimals), std::pow(10.0, std::abs(double(decimals))),
                      out);
}

}  // namespace

EMU_OPERATOR(aclnnFloor, (const aclTensor* self, aclTensor* out), kFloorMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceFloor, (aclTensor * selfRef), kFloorMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnCeil, (const aclTensor* self, aclTensor* out), kCeilMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceCeil, (aclTensor * selfRef), kCeilMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnRound, (const aclTensor* self, aclTensor* out), kRoundMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceRound, (const aclTensor* selfRef), kRoundMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnRoundDecimals, (const aclTensor* self, int64_t decimals, aclTensor* out),
             plan_round_decimals, Input{"self", self}, decimals, Output{"out", out})
EMU_OPERATOR(aclnnInplaceRoundDecimals, (aclTensor * selfRef, int64_t decimals),
             plan_round_decimals, Input{"selfRef", selfRef}, decimals, Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnTrunc, (const aclTensor* self, aclTensor* out), kTruncMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceTrunc, (aclTensor * selfRef), kTruncMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnFrac, (const aclTensor* input, aclTensor* out), kFracMap, Input{"input", input},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceFrac, (aclTensor * inputRef), kFracMap, Input{"inputRef", inputRef},
             Output{"inputRef", inputRef})
EMU_OPERATOR(aclnnSign, (const aclTensor* self, aclTensor* result), kSignMap, Input{"self", self},
             Output{"result", result})
EMU_OPERATOR(aclnnSignbit, (const aclTensor* self, aclTensor* out), kSignbitMap,
             Input{"self", self}, Output{"out", out})
