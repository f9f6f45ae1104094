// AscendC::Reg: conversions.
#pragma once

#include "pyacl/simd/instructions.h"
#include "pyacl/simd/reg/tensor.h"
#include "pyacl/simd/runtime/conversion.h"

namespace AscendC {

using pyacl::simd::RoundMode;

namespace Reg {

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};

inline constexpr CastTrait castTrait = {};

// A member of the trait counts only if the pair of types has that choice.
template <class T = DefaultType, class U = DefaultType, const CastTrait& trait = castTrait, class S,
          class V>
void Cast(S& dstReg, V& srcReg, MaskReg& mask) {
  namespace simd = pyacl::simd;
  constexpr simd::Type kTo = simd::type_of<simd::ElementOf<T, S>>();
  constexpr simd::Type kFrom = simd::type_of<simd::ElementOf<U, V>>();
  constexpr int kModes = simd::register_cast_modes(kFrom, kTo);
  static_assert(kModes != 0,
                "Reg::Cast does not convert this pair of types: go through half or float");
  constexpr bool kRounds = kModes > 1;
  static_assert(!kRounds || (trait.roundMode <= RoundMode::CAST_HYBRID &&
                             kModes >> int(trait.roundMode) % 8 & 1),
                "Reg::Cast: the trait's roundMode is not one that this pair of types takes");
  constexpr bool kMaySaturate = simd::has_saturation_choice(kFrom, kTo);
  static_assert(!kModes || !kMaySaturate || trait.satMode != SatMode::UNKNOWN,
                "Reg::Cast: for this pair of types the trait's satMode must be SAT or NO_SAT");
  constexpr int kToBits = simd::bits_of(kTo), kFromBits = simd::bits_of(kFrom);
  constexpr int kParts = !kModes || S::REG_NUM + V::REG_NUM > 2
                             ? 1
                             : (kToBits > kFromBits ? kToBits / kFromBits : kFromBits / kToBits);
  constexpr int kPart = kParts == 1 ? 0 : int(trait.layoutMode);
  static_assert(0 <= kPart && kPart < kParts,
                "Reg::Cast: the trait's layoutMode must be ZERO or ONE if one type is twice as "
                "wide as the other, and ZERO to THREE if it is four times as wide");
  constexpr bool kMerges = trait.mrgMode == MaskMergeMode::MERGING;
  static_assert(
      trait.mrgMode == MaskMergeMode::ZEROING ||
          (kMerges && trait.layoutMode <= RegLayout::ZERO && !((kTo | kFrom) & simd::k4Bit)),
      "Reg::Cast: the trait's mrgMode must be ZEROING. MERGING goes only with "
      "RegLayout::ZERO or UNKNOWN, and not with 4-bit types");
  simd::cast_register(simd::operand(dstReg), simd::operand(srcReg), mask.bits,
                      {kRounds ? trait.roundMode : RoundMode::CAST_NONE, uint8_t(kPart),
                       kMaySaturate && trait.satMode == SatMode::SAT, kMerges});
}

template <class T = DefaultType, RoundMode roundMode = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S>
void Truncate(S& dstReg, S& srcReg, MaskReg& mask) {
  using Element = pyacl::simd::ElementOf<T, S>;
  PYACL_REQUIRE_TYPE(Reg::Truncate, kReg, kTruncate, Element);
  static_assert(roundMode <= RoundMode::CAST_TRUNC,
                "Reg::Truncate takes CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND or CAST_TRUNC");
  static_assert(mode == MaskMergeMode::ZEROING, "Reg::Truncate takes only MaskMergeMode::ZEROING");
  pyacl::simd::round_register(pyacl::simd::operand(dstReg), pyacl::simd::operand(srcReg), mask.bits,
                              roundMode);
}

}  // namespace Reg
}  // namespace AscendC
