// AscendC::Reg: moving lanes within and between registers, and numbering them.
#pragma once

#include "pyacl/simd/reg/tensor.h"

namespace AscendC {

enum class SpecialPurposeReg { AR };

template <SpecialPurposeReg spr>
int64_t GetSpr() {
  return pyacl::simd::squeezed_bytes();
}

template <SpecialPurposeReg spr>
void ClearSpr() {
  pyacl::simd::clear_squeezed_bytes();
}

namespace Reg {

using AscendC::ClearSpr;
using AscendC::GetSpr;

enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, class U>
void Move(U& dstReg, U& srcReg, MaskReg mask) {
  using Element = pyacl::simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(Move, kReg, kMoveLanes, Element);
  static_assert(mode == MaskMergeMode::MERGING, "Move has only MaskMergeMode::MERGING");
  pyacl::simd::move_lanes(pyacl::simd::operand(dstReg), pyacl::simd::operand(srcReg), mask.bits);
}

template <class T = DefaultType, class U>
void Move(U& dstReg, U& srcReg) {
  Move<T>(dstReg, srcReg, {pyacl::simd::kAllLanes});
}

template <class T = DefaultType, class U = DefaultType, class S, class V>
void Gather(S& dstReg, S& srcReg, V& indexReg) {
  namespace simd = pyacl::simd;
  using Element = simd::ElementOf<T, S>;
  using Index = simd::ElementOf<U, V>;
  PYACL_REQUIRE_TYPE(Gather, kReg, kPermuteLanes, Element);
  static_assert(
      std::is_unsigned_v<Index> && sizeof(Index) == sizeof(Element) && S::REG_NUM == 1,
      "Gather from a register takes one register, and unsigned indices as wide as the data");
  simd::permute_lanes(simd::operand(dstReg), simd::operand(srcReg), simd::operand(indexReg));
}

#define PYACL_INTERLEAVE(name, op)                                                   \
  template <class T = DefaultType, class U, class = typename U::ActualT>             \
  void name(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1) {                        \
    using namespace pyacl::simd;                                                     \
    using Element = ElementOf<T, U>;                                                 \
    PYACL_REQUIRE_TYPE(name, kReg, op, Element);                                     \
    static_assert(sizeof(Element) < 8 || U::REG_NUM == 2,                            \
                  #name " takes 64-bit types only with RegTraitNumTwo");             \
    interleave_lanes(#name, pyacl::simd::Op::op, operand(dstReg0), operand(dstReg1), \
                     operand(srcReg0), operand(srcReg1));                            \
  }
PYACL_INTERLEAVE(Interleave, kInterleaveLanes)
PYACL_INTERLEAVE(DeInterleave, kDeinterleaveLanes)
#undef PYACL_INTERLEAVE

template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          class S, class V>
void Pack(S& dstReg, V& srcReg) {
  namespace simd = pyacl::simd;
  using Source = simd::ElementOf<U, V>;
  PYACL_REQUIRE_TYPE(Pack, kReg, kPackLanes, Source);
  static_assert(simd::kPacks<simd::ElementOf<T, S>, Source>,
                "Pack gives unsigned integers of half the width");
  static_assert(V::REG_NUM == 1 || part == HighLowPart::LOWEST,
                "Pack has only HighLowPart::LOWEST for RegTraitNumTwo");
  simd::pack_lanes(simd::operand(dstReg), simd::operand(srcReg), part == HighLowPart::HIGHEST);
}

template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          class S, class V>
void UnPack(S& dstReg, V& srcReg) {
  namespace simd = pyacl::simd;
  using Source = simd::ElementOf<U, V>;
  PYACL_REQUIRE_TYPE(UnPack, kReg, kUnpackLanes, Source);
  static_assert(simd::kWidens<simd::ElementOf<T, S>, Source>,
                "UnPack gives integers of twice the width, signed if the source is");
  static_assert(S::REG_NUM == 1 || part == HighLowPart::LOWEST,
                "UnPack has only HighLowPart::LOWEST for RegTraitNumTwo");
  simd::unpack_lanes(simd::operand(dstReg), simd::operand(srcReg), part == HighLowPart::HIGHEST);
}

template <class T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, class U>
void Squeeze(U& dstReg, U& srcReg, MaskReg& mask) {
  namespace simd = pyacl::simd;
  using Element = simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(Squeeze, kReg, kSqueezeLanes, Element);
  simd::squeeze_lanes("Squeeze", simd::operand(dstReg), simd::operand(srcReg), mask.bits,
                      store == GatherMaskMode::STORE_REG);
}

template <class T = DefaultType, class U>
void Unsqueeze(U& dstReg, MaskReg& mask) {
  using Element = pyacl::simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(Unsqueeze, kReg, kUnsqueezeLanes, Element);
  pyacl::simd::count_enabled_before(pyacl::simd::operand(dstReg), mask.bits);
}

template <class T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, class U, class S>
auto Arange(S& dstReg, U scalarValue) -> decltype(void(S::REG_NUM)) {
  using Element = pyacl::simd::ElementOf<T, S>;
  PYACL_REQUIRE_TYPE(Arange, kReg, kNumberLanes, Element);
  const auto lowest = static_cast<Element>(scalarValue);
  pyacl::simd::number_lanes(pyacl::simd::operand(dstReg), &lowest,
                            order == IndexOrder::DECREASE_ORDER);
}

}  // namespace Reg
}  // namespace AscendC
