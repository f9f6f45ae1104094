// Functions of single numbers, and the limits of their types.
#pragma once

#include "pyacl/scalar_math.h"
#include "pyacl/simd/basic/tensor.h"
#include "pyacl/simd/runtime/system.h"
#include "utils/std/algorithm.h"
#include "utils/std/cmath.h"

namespace AscendC {

template <int countValue>
int64_t GetBitCount(uint64_t valueIn) {
  static_assert(countValue == 0 || countValue == 1, "GetBitCount counts 0 or 1");
  return pyacl::simd::count_ones(countValue ? valueIn : ~valueIn);
}
template <int countValue>
int64_t GetSFFValue(uint64_t valueIn) {
  static_assert(countValue == 0 || countValue == 1, "GetSFFValue finds 0 or 1");
  return pyacl::simd::lowest_one(countValue ? valueIn : ~valueIn);
}
inline int64_t CountLeadingZero(uint64_t valueIn) { return pyacl::simd::leading_zeros(valueIn); }
inline int64_t CountBitsCntSameAsSignBit(int64_t valueIn) {
  return pyacl::simd::leading_sign_bits(valueIn);
}

// Their older names
template <int countValue>
int64_t ScalarGetCountOfValue(uint64_t valueIn) {
  return GetBitCount<countValue>(valueIn);
}
template <int countValue>
int64_t ScalarGetSFFValue(uint64_t valueIn) {
  return GetSFFValue<countValue>(valueIn);
}
inline int64_t ScalarCountLeadingZero(uint64_t valueIn) { return CountLeadingZero(valueIn); }

#if __NPU_ARCH__ == 3510
// Then n / divisor is (n + the high half of n * magic) >> shift.
template <class T>
void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
  static_assert(SupportType<T, uint32_t, uint64_t>(),
                "GetUintDivMagicAndShift takes uint32_t or uint64_t");
  if (std::make_signed_t<T>(divisor) <= 0) {
    pyacl::fault("GetUintDivMagicAndShift: the divisor is %lu, but must be 1 to %lu",
                 uint64_t{divisor}, uint64_t{T(-1) / 2});
  }
  shift = T(64 - CountLeadingZero(divisor - 1));
  magic = T((((__uint128_t{1} << shift) - divisor) << 8 * sizeof(T)) / divisor + 1);
}
#endif

#define PYACL_LIMIT(name, value)              \
  static constexpr T name() { return value; } \
  static void name(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, name(), count); }

template <class T>
struct NumericLimits {
 private:
  static_assert(
      SupportType<T, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, half, float>() ||
          (__NPU_ARCH__ == 3510 && SupportType<T, bfloat16_t>()),
      "NumericLimits does not take this type on this architecture");

  static constexpr bool kIsFloat = !std::is_integral_v<T>;
  static constexpr uint32_t kSign = std::is_unsigned_v<T> ? 0 : 1u << (8 * sizeof(T) - 1);
  // The lowest bit of a float's exponent, and all of them.
  static constexpr uint32_t kNormal = 1u << (sizeof(T) == 4            ? 23
                                             : std::is_same_v<T, half> ? 10
                                                                       : 7);
  static constexpr uint32_t kInfinity = kSign - kNormal;

  static constexpr T from_bits(uint32_t bits) {
    if constexpr (kIsFloat) {
      return pyacl::narrow::bit_cast<T>(
          std::conditional_t<sizeof(T) == 4, uint32_t, uint16_t>(bits));
    } else {
      return T(bits);
    }
  }
  static constexpr T special(uint32_t bits) {
    static_assert(kIsFloat, "an integer has no infinity, NaN or subnormal number");
    return from_bits(bits);
  }

 public:
  PYACL_LIMIT(Max, from_bits(kIsFloat ? kInfinity - 1 : kSign - 1))
  PYACL_LIMIT(Lowest, from_bits(kIsFloat ? kSign | (kInfinity - 1) : kSign))
  PYACL_LIMIT(Min, from_bits(kIsFloat ? kNormal : kSign))
  PYACL_LIMIT(Infinity, special(kInfinity))
  PYACL_LIMIT(NegativeInfinity, special(kSign | kInfinity))
  PYACL_LIMIT(QuietNaN, special(kInfinity | kNormal / 2))
  PYACL_LIMIT(SignalingNaN, special(kInfinity | kNormal / 4))
  PYACL_LIMIT(DeNormMin, special(1))
};

#undef PYACL_LIMIT

}  // namespace AscendC
