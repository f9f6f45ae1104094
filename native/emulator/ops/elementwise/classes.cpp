// Whether elements are finite, infinite or close, and numbers in place of those that are not
// finite.
#include "aclnnop/aclnn_isclose.h"
#include "aclnnop/aclnn_isfinite.h"
#include "aclnnop/aclnn_isneginf.h"
#include "aclnnop/aclnn_isposinf.h"
#include "aclnnop/aclnn_nan_to_num.h"
#include "ops/elementwise/maps.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

constexpr DtypeSet kShortReals = kReals & ~set_of(ACL_DOUBLE);

// The numbers are rtol, atol and equalNan.
template <class T>
bool is_close(T a, T b, const Numbers& numbers) {
  using Real = std::conditional_t<std::is_integral_v<T>, double, T>;
  if (a == b || (numbers[2].integer && a != a && b != b)) return true;
  const Real distance = wrapping(std::max(a, b)) - wrapping(std::min(a, b));
  return b == b && std::isfinite(distance) &&
         distance <= numbers[1].as<Real>() + std::abs(numbers[0].as<Real>() * Real(b));
}

const Map kIsFiniteMap = map_of<1, Typing::kTest, kReals>([](auto x) { return std::isfinite(x); });
const Map kIsPosInfMap =
    map_of<1, Typing::kTest, kShortReals>([](auto x) { return std::isinf(x) && x > 0; });
const Map kIsNegInfMap =
    map_of<1, Typing::kTest, kShortReals>([](auto x) { return std::isinf(x) && x < 0; });
const Map kIsCloseMap = map_of<2, Typing::kTest, kReals>(
    [](auto a, auto b, const Numbers& numbers) { return is_close(a, b, numbers); });
const Map kNanToNumMap = map_of<1, Typing::kSame, kShortReals>([](auto x, const Numbers& numbers) {
  return std::isfinite(x) ? x : like(x, numbers[x != x ? 0 : x > 0 ? 1 : 2]);
});

Plan plan_is_close(const Chip& chip, const Argument& self, const Argument& other, double rtol,
                   double atol, bool equal_nan, const Argument& out) {
  check_same_dtype(other, self);
  return kIsCloseMap(chip, self, other, rtol, atol, double(equal_nan), out);
}

}  // namespace

EMU_OPERATOR(aclnnIsFinite, (const aclTensor* self, aclTensor* out), kIsFiniteMap,
             Input{"self", self}, Output{"out", out})
EMU_OPERATOR(aclnnIsPosInf, (const aclTensor* self, aclTensor* out), kIsPosInfMap,
             Input{"self", self}, Output{"out", out})
EMU_OPERATOR(aclnnIsNegInf, (const aclTensor* self, aclTensor* out), kIsNegInfMap,
             Input{"self", self}, Output{"out", out})
EMU_OPERATOR(aclnnIsClose,
             (const aclTensor* self, const aclTensor* other, double rtol, double atol,
              bool equalNan, aclTensor* out),
             plan_is_close, Input{"self", self}, Input{"other", other}, rtol, atol, equalNan,
             Output{"out", out})
EMU_OPERATOR(aclnnNanToNum,
             (const aclTensor* self, float nan, float posinf, float neginf, aclTensor* out),
             kNanToNumMap, Input{"self", self}, nan, posinf, neginf, Output{"out", out})
EMU_OPERATOR(aclnnInplaceNanToNum, (aclTensor * selfRef, float nan, float posinf, float neginf),
             kNanToNumMap, Input{"selfRef", selfRef}, nan, posinf, neginf,
             Output{"selfRef", selfRef})
