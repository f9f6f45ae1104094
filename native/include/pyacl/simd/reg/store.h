// AscendC::Reg: from registers to UB.
#pragma once

#include "pyacl/simd/reg/addressing.h"

namespace AscendC::Reg {

enum class StoreDist {
  DIST_NORM_B8,
  DIST_NORM_B16,
  DIST_NORM_B32,
  DIST_FIRST_ELEMENT_B8,
  DIST_FIRST_ELEMENT_B16,
  DIST_FIRST_ELEMENT_B32,
  DIST_PACK_B16,
  DIST_PACK_B32,
  DIST_INTLV_B8,
  DIST_INTLV_B16,
  DIST_PACK_B64,
  DIST_INTLV_B32,
  DIST_PACK4_B32,
  DIST_MRG4CHN_B8,
  DIST_MRG2CHN_B8,
  DIST_MRG2CHN_B16,
  DIST_NORM,
};

}  // namespace AscendC::Reg

namespace pyacl::simd {

// The unit is 0 for those that dav-3510 lacks.
constexpr Transfer transfer_of(AscendC::Reg::StoreDist dist, uint8_t lane_bytes) {
  switch (dist) {
#define PYACL_CASE(name, op, unit)           \
  case AscendC::Reg::StoreDist::DIST_##name: \
    return {"StoreAlign", Op::kStore##op, unit};
    PYACL_CASE(NORM, Register, lane_bytes)
    PYACL_CASE(NORM_B8, Register, 1)
    PYACL_CASE(NORM_B16, Register, 2)
    PYACL_CASE(NORM_B32, Register, 4)
    PYACL_CASE(FIRST_ELEMENT_B8, First, 1)
    PYACL_CASE(FIRST_ELEMENT_B16, First, 2)
    PYACL_CASE(FIRST_ELEMENT_B32, First, 4)
    PYACL_CASE(PACK_B16, Pack, 2)
    PYACL_CASE(PACK_B32, Pack, 4)
    PYACL_CASE(PACK_B64, Pack, 8)
    PYACL_CASE(PACK4_B32, Pack4, 4)
    PYACL_CASE(INTLV_B8, Interleave, 1)
    PYACL_CASE(INTLV_B16, Interleave, 2)
    PYACL_CASE(INTLV_B32, Interleave, 4)
#undef PYACL_CASE
    default:
      return {"StoreAlign", Op::kStoreRegister, 0};
  }
}

}  // namespace pyacl::simd

namespace AscendC::Reg {

// One register

template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>
void StoreAlign(T* dstAddr, U& srcReg, MaskReg& mask) {
  namespace simd = pyacl::simd;
  static constexpr simd::Transfer how = simd::transfer_of(dist, sizeof(T) / U::REG_NUM);
  using Element = simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(StoreAlign, kReg, kStoreRegister, Element);
  static_assert(how.unit && how.op != simd::Op::kStoreInterleave,
                "StoreAlign does not have this StoreDist for one RegTensor");
  static_assert(dist == StoreDist::DIST_NORM ||
                    (U::REG_NUM == 1 && (sizeof(T) < 8 || dist == StoreDist::DIST_PACK_B64)),
                "StoreAlign has only DIST_NORM and DIST_PACK_B64 for 64-bit types, and only "
                "DIST_NORM for RegTraitNumTwo");
  simd::store_register(how, dstAddr, simd::operand(srcReg), mask.bits);
}

template <class T = DefaultType, PostLiteral postMode, StoreDist dist = StoreDist::DIST_NORM,
          class U>
void StoreAlign(T*& dstAddr, U& srcReg, int32_t postUpdateStride, MaskReg& mask) {
  PYACL_REQUIRE_UPDATE(StoreAlign);
  StoreAlign<T, dist>(dstAddr, srcReg, mask);
  dstAddr += postUpdateStride;
}

template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>
void StoreAlign(T* dstAddr, U& srcReg, AddrReg offset, MaskReg& mask) {
  PYACL_REQUIRE_ONE_REGISTER(StoreAlign, U);
  StoreAlign<T, dist>(pyacl::simd::plus_bytes(dstAddr, offset.bytes), srcReg, mask);
}

// Two registers to even and odd elements. The mask has no effect.

template <class T = DefaultType, StoreDist dist, class U>
void StoreAlign(T* dstAddr, U& srcReg0, U& srcReg1, MaskReg&) {
  namespace simd = pyacl::simd;
  static constexpr simd::Transfer how = simd::transfer_of(dist, 0);
  using Element = simd::ElementOf<T, U>;
  static_assert(how.op == simd::Op::kStoreInterleave,
                "StoreAlign takes DIST_INTLV_B8, _B16 or _B32 for two RegTensors");
  PYACL_REQUIRE_TYPE(StoreAlign, kReg, kStoreInterleave, Element);
  PYACL_REQUIRE_ONE_REGISTER(StoreAlign, U);
  simd::store_register(how, dstAddr, simd::operand(srcReg0), simd::kAllLanes, srcReg1.reg);
}

template <class T = DefaultType, StoreDist dist, class U>
void StoreAlign(T* dstAddr, U& srcReg0, U& srcReg1, AddrReg offset, MaskReg& mask) {
  StoreAlign<T, dist>(pyacl::simd::plus_bytes(dstAddr, offset.bytes), srcReg0, srcReg1, mask);
}

// Blocks with a stride

template <class T = DefaultType, DataCopyMode dataMode, class U>
void StoreAlign(T* dstAddr, U& srcReg, uint32_t dataBlockStride, MaskReg& mask) {
  using Element = pyacl::simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(StoreAlign, kReg, kStoreBlocks, Element);
  PYACL_REQUIRE_ONE_REGISTER(StoreAlign, U);
  pyacl::simd::store_blocks("StoreAlign", dstAddr, pyacl::simd::operand(srcReg), dataBlockStride,
                            mask.bits);
}

template <class T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, class U>
void StoreAlign(T*& dstAddr, U& srcReg, uint32_t dataBlockStride, uint32_t repeatStride,
                MaskReg& mask) {
  constexpr bool updates = postMode == PostLiteral::POST_MODE_UPDATE;
  T* next = dstAddr +
            pyacl::simd::bytes_of_blocks("StoreAlign", "repeatStride", repeatStride) / sizeof(T);
  StoreAlign<T, dataMode>(updates ? dstAddr : next, srcReg, dataBlockStride, mask);
  if (updates) dstAddr = next;
}

// Masks, whose offsets count bytes

template <class T, MaskDist dist = MaskDist::DIST_NORM>
void StoreAlign(T* dstAddr, MaskReg& mask) {
  static_assert(dist != MaskDist::DIST_DS, "StoreAlign takes DIST_NORM or DIST_PACK for a mask");
  pyacl::simd::store_mask("StoreAlign", dstAddr, mask.bits, dist == MaskDist::DIST_PACK ? 16 : 32);
}

template <class T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>
void StoreAlign(T*& dstAddr, MaskReg& mask, int32_t offset) {
  PYACL_REQUIRE_UPDATE(StoreAlign);
  StoreAlign<T, dist>(dstAddr, mask);
  dstAddr = pyacl::simd::plus_bytes(dstAddr, offset);
}

template <class T, MaskDist dist = MaskDist::DIST_NORM>
void StoreAlign(T* dstAddr, MaskReg& mask, AddrReg offset) {
  StoreAlign<T, dist>(pyacl::simd::plus_bytes(dstAddr, offset.bytes), mask);
}

template <class T>
void StoreUnAlign(T*& dstAddr, MaskReg& mask, UnalignRegForStore& ureg) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4,
                "StoreUnAlign takes 16- or 32-bit types for a mask");
  dstAddr +=
      pyacl::simd::store_mask_unaligned("StoreUnAlign", dstAddr, mask.bits, sizeof(T), ureg) /
      sizeof(T);
}

// Unaligned, with a count

template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>
void StoreUnAlign(T*& dstAddr, U& srcReg, UnalignRegForStore& ureg, uint32_t postUpdateStride) {
  using Element = pyacl::simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(StoreUnAlign, kReg, kStoreUnaligned, Element);
  PYACL_REQUIRE_UPDATE(StoreUnAlign);
  pyacl::simd::store_unaligned("StoreUnAlign", dstAddr, pyacl::simd::operand(srcReg), &ureg,
                               postUpdateStride);
  dstAddr += postUpdateStride;
}

template <class T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE>
void StoreUnAlignPost(T*& dstAddr, UnalignRegForStore& ureg, int32_t postUpdateStride) {
  PYACL_REQUIRE_UPDATE(StoreUnAlignPost);
  pyacl::simd::finish_unaligned("StoreUnAlignPost", ureg, dstAddr);
  dstAddr += postUpdateStride;
}

template <class T = DefaultType, class U>
void Store(T* dstAddr, U& srcReg, uint32_t count = GetVecLen() / sizeof(T)) {
  using Element = pyacl::simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(Store, kReg, kStoreUnaligned, Element);
  pyacl::simd::store_unaligned("Store", dstAddr, pyacl::simd::operand(srcReg), nullptr, count);
}

// Unaligned, with an address register that moves on to the end of the store

template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>
void StoreUnAlign(T*& dstAddr, U& srcReg, UnalignRegForStore& ureg, AddrReg& areg) {
  PYACL_REQUIRE_ONE_REGISTER(StoreUnAlign, U);
  T* start = pyacl::simd::plus_bytes(dstAddr, areg.bytes);
  StoreUnAlign<T, postMode>(start, srcReg, ureg, GetVecLen() / sizeof(T));
  areg.bytes += GetVecLen();
}

template <class T>
void StoreUnAlignPost(T*& dstAddr, UnalignRegForStore& ureg, AddrReg& areg) {
  pyacl::simd::finish_unaligned("StoreUnAlignPost", ureg,
                                pyacl::simd::plus_bytes(dstAddr, areg.bytes));
}

// Unaligned, after Squeeze

template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>
void StoreUnAlign(T* dstAddr, U& srcReg, UnalignRegForStore& ureg) {
  using Element = pyacl::simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(StoreUnAlign, kReg, kStoreUnaligned, Element);
  PYACL_REQUIRE_ONE_REGISTER(StoreUnAlign, U);
  pyacl::simd::store_squeezed("StoreUnAlign", dstAddr, pyacl::simd::operand(srcReg), ureg,
                              postMode == PostLiteral::POST_MODE_UPDATE);
}

template <class T>
void StoreUnAlignPost(T* dstAddr, UnalignRegForStore& ureg) {
  namespace simd = pyacl::simd;
  simd::finish_unaligned("StoreUnAlignPost", ureg,
                         simd::plus_bytes(dstAddr, simd::squeezed_bytes()));
}

// By index

template <class T = DefaultType, class U = DefaultType, class S, class V>
void Scatter(T* baseAddr, S& srcReg, V& index, MaskReg& mask) {
  namespace simd = pyacl::simd;
  using Element = simd::ElementOf<T, S>;
  using Index = simd::ElementOf<U, V>;
  PYACL_REQUIRE_TYPE(Scatter, kReg, kScatterLanes, Element);
  static_assert(
      simd::kIndexes<Index, T> && (sizeof(Index) < 8 || V::REG_NUM >= S::REG_NUM),
      "Scatter takes uint16_t indices for 8- and 16-bit data, uint32_t for wider data, or "
      "uint64_t for 64-bit data, with an index for each element");
  simd::scatter_lanes("Scatter", baseAddr, simd::operand(srcReg), simd::operand(index), mask.bits);
}

}  // namespace AscendC::Reg
