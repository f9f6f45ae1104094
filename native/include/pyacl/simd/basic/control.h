// The control register and its saturation modes.
#pragma once

#include "pyacl/simd/runtime/control.h"

// The device compiler's own names.
inline int64_t get_ctrl() { return pyacl::simd::control_bits(0, 63); }
inline void set_ctrl(uint64_t config) { pyacl::simd::set_control_bits("set_ctrl", 0, 63, config); }
inline uint64_t sbitset0(uint64_t bits, int64_t index) { return bits & ~(1ull << (index & 63)); }
inline uint64_t sbitset1(uint64_t bits, int64_t index) { return bits | 1ull << (index & 63); }

namespace AscendC {

enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };
enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

template <int8_t startBit, int8_t endBit>
void SetCtrlSpr(int64_t value) {
  constexpr bool kIsAtomic = 6 <= startBit && startBit <= endBit && endBit <= 10;
  constexpr bool kIsOn3510 =
      startBit == 45 || startBit == 50 || startBit == 53 || startBit == 59 || startBit == 60;
  static_assert((startBit == 48 && endBit == 48) ||
                    (__NPU_ARCH__ == 3510 && (kIsAtomic || (kIsOn3510 && startBit == endBit))),
                "SetCtrlSpr sets bit 48, and on dav-3510 also bits 6 to 10 or one of 45, 50, 53, "
                "59 and 60");
  pyacl::simd::set_control_bits("SetCtrlSpr", startBit, endBit, value);
}

template <int8_t startBit, int8_t endBit>
int64_t GetCtrlSpr() {
  static_assert(0 <= startBit && startBit <= endBit && endBit < 64,
                "GetCtrlSpr needs 0 <= startBit <= endBit <= 63");
  return pyacl::simd::control_bits(startBit, endBit);
}

template <int8_t startBit, int8_t endBit>
void ResetCtrlSpr() {
  static_assert(__NPU_ARCH__ == 3510 || startBit != startBit,
                "ResetCtrlSpr needs dav-3510: use SetCtrlSpr");
  SetCtrlSpr<startBit, endBit>(pyacl::simd::kResetControl >> startBit &
                               ((2u << (endBit - startBit)) - 1));
}

}  // namespace AscendC

namespace pyacl::simd {

template <AscendC::SaturationMode kMode>
constexpr ControlBit saturation_bit() {
  static_assert(__NPU_ARCH__ == 3510 || kMode != AscendC::SaturationMode::FLOAT8,
                "SaturationMode::FLOAT8 needs dav-3510");
  constexpr ControlBit kBits[] = {kKeepsInfinities, kKeepsFloat8NaN, kSaturatesArithmetic,
                                  kWrapsCasts};
  return kBits[int(kMode)];
}

}  // namespace pyacl::simd

namespace AscendC {

template <SaturationMode mode>
void SetSaturationFlag(bool enableSat) {
  constexpr int kBit = pyacl::simd::saturation_bit<mode>();
  pyacl::simd::set_control_bits("SetSaturationFlag", kBit, kBit,
                                enableSat == (mode == SaturationMode::INT));
}

template <SaturationMode mode>
bool GetSaturationFlag() {
  constexpr int kBit = pyacl::simd::saturation_bit<mode>();
  return GetCtrlSpr<kBit, kBit>() == (mode == SaturationMode::INT);
}

#if __NPU_ARCH__ == 3510
template <OverrideStrategy strategy>
void SetSaturationStrategy() {
  SetCtrlSpr<pyacl::simd::kOverridesCastTraits, pyacl::simd::kOverridesCastTraits>(int(strategy));
}

inline OverrideStrategy GetSaturationStrategy() {
  return OverrideStrategy(
      GetCtrlSpr<pyacl::simd::kOverridesCastTraits, pyacl::simd::kOverridesCastTraits>());
}
#endif

}  // namespace AscendC
