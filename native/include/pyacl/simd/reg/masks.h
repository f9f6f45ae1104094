// AscendC::Reg: rearranging masks, and making them from other bits.
#pragma once

#include "pyacl/simd/reg/tensor.h"

namespace AscendC::Reg {

template <class T = DefaultType, int16_t offset, class U>
void MaskGenWithRegTensor(MaskReg& dst, U& srcReg) {
  using Element = pyacl::simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(MaskGenWithRegTensor, kReg, kMaskFromRegister, Element);
  static_assert(
      offset >= 0 && offset < 8 * int(sizeof(Element)),
      "MaskGenWithRegTensor: the offset must be 0 to 15 for 16-bit types, and 0 to 31 for "
      "32-bit types");
  dst.bits =
      pyacl::simd::mask_from_register("MaskGenWithRegTensor", pyacl::simd::operand(srcReg), offset);
}

template <class T>
MaskReg MoveMask() {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "MoveMask takes 16- and 32-bit types");
  return {pyacl::simd::mask_from_vector_mask(sizeof(T))};
}

inline void Select(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask) {
  dst.bits = pyacl::simd::select_bits(mask.bits, src0.bits, src1.bits);
}

inline void Move(MaskReg& dst, MaskReg& src, MaskReg& mask) {
  dst.bits = pyacl::simd::select_bits(mask.bits, src.bits, {});
}

inline void Move(MaskReg& dst, MaskReg& src) { dst = src; }

template <HighLowPart part = HighLowPart::LOWEST>
void Pack(MaskReg& dst, MaskReg& src) {
  dst.bits = pyacl::simd::pack_mask(src.bits, part == HighLowPart::HIGHEST);
}

template <HighLowPart part = HighLowPart::LOWEST>
void UnPack(MaskReg& dst, MaskReg& src) {
  dst.bits = pyacl::simd::unpack_mask(src.bits, part == HighLowPart::HIGHEST);
}

template <class T>
void Interleave(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1) {
  static_assert(sizeof(T) <= 4, "Interleave takes no 64-bit types for masks");
  pyacl::simd::interleave_masks("Interleave", dst0.bits, dst1.bits, src0.bits, src1.bits,
                                sizeof(T));
}

template <class T>
void DeInterleave(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1) {
  static_assert(sizeof(T) <= 4, "DeInterleave takes no 64-bit types for masks");
  pyacl::simd::deinterleave_masks("DeInterleave", dst0.bits, dst1.bits, src0.bits, src1.bits,
                                  sizeof(T));
}

}  // namespace AscendC::Reg
