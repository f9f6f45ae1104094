// Powers, with a tensor or a number as the base and as the exponent.
#include "aclnnop/aclnn_pow.h"
#include "aclnnop/aclnn_pow_tensor_tensor.h"
#include "ops/elementwise/maps.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

int64_t raised(int64_t base, int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  uint64_t result = 1, square = base;
  for (uint64_t bits = exponent; bits != 0; bits >>= 1, square *= square) {
    if (bits & 1) result *= square;
  }
  return result;
}

template <class T>
T raised(T base, T exponent) {
  if (exponent == T(2)) return base * base;
  return exponent == T(0) ? T(1) : std::pow(base, exponent);
}

Plan plan_power(const Chip& chip, const MapPart& base, const MapPart& exponent,
                const Argument& out) {
  if (base.dtype() == ACL_BOOL && exponent.dtype() == ACL_BOOL) {
    refuse("self and exponent cannot both be bool");
  }
  Plan plan = kPowerMap(chip, base, exponent, out);
  if (!exponent.tensor && kind_of(base.dtype()) <= Kind::kInteger) {
    const int64_t power = number_in(exponent.scalar, exponent.name).integer;
    if (power < 0) refuse("exponent is ", power, ", but integers have no negative powers");
  }
  return plan;
}

}  // namespace

const Map emu::kPowerMap = overflowing(
    map_of<2, Typing::kPromoted, kReals | kComplexes>([](auto x, auto y) { return raised(x, y); }));

EMU_OPERATOR(aclnnPowTensorScalar,
             (const aclTensor* self, const aclScalar* exponent, const aclTensor* out), plan_power,
             Input{"self", self}, ScalarInput{"exponent", exponent}, Output{"out", out})
EMU_OPERATOR(aclnnInplacePowTensorScalar, (const aclTensor* self, const aclScalar* exponent),
             plan_power, Input{"self", self}, ScalarInput{"exponent", exponent},
             Output{"self", self})
EMU_OPERATOR(aclnnPowScalarTensor,
             (const aclScalar* self, const aclTensor* exponent, const aclTensor* out), plan_power,
             ScalarInput{"self", self}, Input{"exponent", exponent}, Output{"out", out})
EMU_OPERATOR(aclnnPowTensorTensor,
             (const aclTensor* self, const aclTensor* exponent, aclTensor* out), plan_power,
             Input{"self", self}, Input{"exponent", exponent}, Output{"out", out})
EMU_OPERATOR(aclnnInplacePowTensorTensor, (const aclTensor* self, const aclTensor* exponent),
             plan_power, Input{"self", self}, Input{"exponent", exponent}, Output{"self", self})
