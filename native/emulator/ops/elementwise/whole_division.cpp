// Quotients that are rounded to whole numbers, and what they leave over.
#include "aclnnop/aclnn_div.h"
#include "aclnnop/aclnn_floor_divide.h"
#include "aclnnop/aclnn_fmod_scalar.h"
#include "aclnnop/aclnn_fmod_tensor.h"
#include "aclnnop/aclnn_remainder.h"
#include "ops/elementwise/maps.h"
#include "ops/families/arithmetic.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

// The host would trap on a divisor of 0, and on the least integer over -1.
int64_t towards_zero(int64_t a, int64_t b) {
  return b == 0 ? 0 : b == -1 ? 0 - wrapping(a) : a / b;
}
int64_t left_over(int64_t a, int64_t b) { return b == 0 || b == -1 ? 0 : a % b; }

template <class T>
T towards_zero(T a, T b) {
  return std::trunc(a / b);
}

template <class T>
T left_over(T a, T b) {
  return std::fmod(a, b);
}

template <class T>
bool rounds_up(T rest, T divisor) {
  return rest != 0 && (rest < 0) != (divisor < 0);
}

// It has the sign of the divisor.
template <class T>
T modulo(T a, T b) {
  const T rest = left_over(a, b);
  return rounds_up(rest, b) ? rest + b : rest;
}

template <class T>
T downwards(T a, T b) {
  const T rest = left_over(a, b);
  if constexpr (std::is_integral_v<T>) {
    return towards_zero(a, b) - rounds_up(rest, b);
  } else {
    // floor(a / b) would be too large wherever the division rounds up to a whole number.
    return b == 0 ? a / b : std::rint((a - rest) / b) - rounds_up(rest, b);
  }
}

const Map kTruncDivideMap =
    map_of<2, Typing::kPromoted, kReals>([](auto a, auto b) { return towards_zero(a, b); });
const Map kFloorDivideMap =
    map_of<2, Typing::kPromoted, kReals>([](auto a, auto b) { return downwards(a, b); });
const Map kRemainderMap = map_of<2, Typing::kPromoted, kFloats | kLongIntegers>(
    [](auto a, auto b) { return modulo(a, b); });
const Map kFmodMap = map_of<2, Typing::kPromoted, kFloats | kLongIntegers | kBytes>(
    [](auto a, auto b) { return left_over(a, b); });

const Map& rounded_division(int mode) {
  if (mode != 1 && mode != 2) {
    refuse("mode is ", mode, ", but must be 0 (exact), 1 (towards zero) or 2 (downwards)");
  }
  return mode == 1 ? kTruncDivideMap : kFloorDivideMap;
}

Plan keyed_by_mode(Plan plan, int mode) {
  plan->attributes.push_back(mode);
  return plan;
}

Plan plan_div_mod(const Chip& chip, const Argument& self, const Argument& other, int mode,
                  const Argument& out) {
  return keyed_by_mode(mode == 0
                           ? plan_arithmetic(chip, self, other, kNoAlpha, out, Operation::kDiv)
                           : rounded_division(mode)(chip, self, other, out),
                       mode);
}

Plan plan_div_mods(const Chip& chip, const Argument& self, const aclScalar* other, int mode,
                   const Argument& out) {
  return keyed_by_mode(
      mode == 0 ? plan_scalar_arithmetic(chip, self, other, kNoAlpha, out, Operation::kDiv)
                : rounded_division(mode)(chip, self, ScalarInput{"other", other}, out),
      mode);
}

}  // namespace

EMU_OPERATOR(aclnnDivMod, (const aclTensor* self, const aclTensor* other, int mode, aclTensor* out),
             plan_div_mod, Input{"self", self}, Input{"other", other}, mode, Output{"out", out})
EMU_OPERATOR(aclnnInplaceDivMod, (aclTensor * selfRef, const aclTensor* other, int mode),
             plan_div_mod, Input{"selfRef", selfRef}, Input{"other", other}, mode,
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnDivMods,
             (const aclTensor* self, const aclScalar* other, int mode, aclTensor* out),
             plan_div_mods, Input{"self", self}, other, mode, Output{"out", out})
EMU_OPERATOR(aclnnInplaceDivMods, (aclTensor * selfRef, const aclScalar* other, int mode),
             plan_div_mods, Input{"selfRef", selfRef}, other, mode, Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnFloorDivide, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             kFloorDivideMap, Input{"self", self}, Input{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceFloorDivide, (aclTensor * selfRef, const aclTensor* other),
             kFloorDivideMap, Input{"selfRef", selfRef}, Input{"other", other},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnFloorDivides, (const aclTensor* self, const aclScalar* other, aclTensor* out),
             kFloorDivideMap, Input{"self", self}, ScalarInput{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceFloorDivides, (aclTensor * selfRef, const aclScalar* other),
             kFloorDivideMap, Input{"selfRef", selfRef}, ScalarInput{"other", other},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnRemainderTensorTensor,
             (const aclTensor* self, const aclTensor* other, aclTensor* out), kRemainderMap,
             Input{"self", self}, Input{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceRemainderTensorTensor, (aclTensor * selfRef, const aclTensor* other),
             kRemainderMap, Input{"selfRef", selfRef}, Input{"other", other},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnRemainderTensorScalar,
             (const aclTensor* self, const aclScalar* other, aclTensor* out), kRemainderMap,
             Input{"self", self}, ScalarInput{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceRemainderTensorScalar, (aclTensor * selfRef, const aclScalar* other),
             kRemainderMap, Input{"selfRef", selfRef}, ScalarInput{"other", other},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnRemainderScalarTensor,
             (const aclScalar* self, const aclTensor* other, aclTensor* out), kRemainderMap,
             ScalarInput{"self", self}, Input{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnFmodTensor, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             kFmodMap, Input{"self", self}, Input{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceFmodTensor, (aclTensor * selfRef, const aclTensor* other), kFmodMap,
             Input{"selfRef", selfRef}, Input{"other", other}, Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnFmodScalar, (const aclTensor* self, const aclScalar* other, aclTensor* out),
             kFmodMap, Input{"self", self}, ScalarInput{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceFmodScalar, (aclTensor * selfRef, const aclScalar* other), kFmodMap,
             Input{"selfRef", selfRef}, ScalarInput{"other", other}, Output{"selfRef", selfRef})
