// AscendC::Reg: from UB to registers.
#pragma once

#include "pyacl/simd/reg/addressing.h"

namespace AscendC::Reg {

enum class LoadDist {
  DIST_NORM,
  DIST_BRC_B8,
  DIST_BRC_B16,
  DIST_BRC_B32,
  DIST_US_B8 = 6,
  DIST_US_B16,
  DIST_DS_B8,
  DIST_DS_B16,
  DIST_BDINTLV,
  DIST_DINTLV_B8,
  DIST_DINTLV_B16,
  DIST_UNPACK_B8,
  DIST_UNPACK_B16,
  DIST_BLK,
  DIST_E2B_B16,
  DIST_E2B_B32,
  DIST_UNPACK_B32,
  DIST_DINTLV_B32,
  DIST_UNPACK4_B8,
  DIST_SPLT4CHN_B8,
  DIST_SPLT2CHN_B8,
  DIST_SPLT2CHN_B16,
};

}  // namespace AscendC::Reg

namespace pyacl::simd {

// The unit is 0 for those that dav-3510 lacks.
constexpr Transfer transfer_of(AscendC::Reg::LoadDist dist) {
  switch (dist) {
#define PYACL_CASE(name, op, unit)          \
  case AscendC::Reg::LoadDist::DIST_##name: \
    return {"LoadAlign", Op::kLoad##op, unit};
    PYACL_CASE(NORM, Register, 1)
    PYACL_CASE(BRC_B8, Broadcast, 1)
    PYACL_CASE(BRC_B16, Broadcast, 2)
    PYACL_CASE(BRC_B32, Broadcast, 4)
    PYACL_CASE(US_B8, Upsample, 1)
    PYACL_CASE(US_B16, Upsample, 2)
    PYACL_CASE(DS_B8, Downsample, 1)
    PYACL_CASE(DS_B16, Downsample, 2)
    PYACL_CASE(DINTLV_B8, Deinterleave, 1)
    PYACL_CASE(DINTLV_B16, Deinterleave, 2)
    PYACL_CASE(DINTLV_B32, Deinterleave, 4)
    PYACL_CASE(UNPACK_B8, Unpack, 1)
    PYACL_CASE(UNPACK_B16, Unpack, 2)
    PYACL_CASE(UNPACK_B32, Unpack, 4)
    PYACL_CASE(UNPACK4_B8, Unpack4, 1)
    PYACL_CASE(BLK, BroadcastBlock, kBlockBytes)
    PYACL_CASE(E2B_B16, ToBlocks, 2)
    PYACL_CASE(E2B_B32, ToBlocks, 4)
#undef PYACL_CASE
    default:
      return {"LoadAlign", Op::kLoadRegister, 0};
  }
}

}  // namespace pyacl::simd

namespace AscendC::Reg {

// One register

template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U>
void LoadAlign(U& dstReg, T* srcAddr) {
  namespace simd = pyacl::simd;
  static constexpr simd::Transfer how = simd::transfer_of(dist);
  static_assert(how.unit && how.op != simd::Op::kLoadDeinterleave,
                "LoadAlign does not have this LoadDist for one RegTensor");
  constexpr simd::Type kType = simd::type_of<simd::ElementOf<T, U>>();
  constexpr bool kWidens = dist == LoadDist::DIST_UNPACK_B32 && (kType & simd::k64Bit) != 0;
  static_assert((kWidens || simd::instruction(how.op).takes(simd::Api::kReg, 3510, kType)) &&
                    (U::REG_NUM == 1 || dist == LoadDist::DIST_NORM),
                "LoadAlign has only DIST_NORM and DIST_UNPACK_B32 for 64-bit types, and only "
                "DIST_NORM for RegTraitNumTwo");
  simd::load_register(how, simd::operand(dstReg), srcAddr);
}

template <class T = DefaultType, PostLiteral postMode, LoadDist dist = LoadDist::DIST_NORM, class U>
void LoadAlign(U& dstReg, T*& srcAddr, int32_t postUpdateStride) {
  PYACL_REQUIRE_UPDATE(LoadAlign);
  LoadAlign<T, dist>(dstReg, srcAddr);
  srcAddr += postUpdateStride;
}

template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U>
void LoadAlign(U& dstReg, T* srcAddr, AddrReg offset) {
  PYACL_REQUIRE_ONE_REGISTER(LoadAlign, U);
  LoadAlign<T, dist>(dstReg, pyacl::simd::plus_bytes(srcAddr, offset.bytes));
}

// Even and odd elements to two registers

template <class T = DefaultType, LoadDist dist, class U>
void LoadAlign(U& dstReg0, U& dstReg1, T* srcAddr) {
  namespace simd = pyacl::simd;
  static constexpr simd::Transfer how = simd::transfer_of(dist);
  using Element = simd::ElementOf<T, U>;
  static_assert(how.op == simd::Op::kLoadDeinterleave,
                "LoadAlign takes DIST_DINTLV_B8, _B16 or _B32 for two RegTensors");
  PYACL_REQUIRE_TYPE(LoadAlign, kReg, kLoadDeinterleave, Element);
  PYACL_REQUIRE_ONE_REGISTER(LoadAlign, U);
  simd::load_register(how, simd::operand(dstReg0), srcAddr, dstReg1.reg);
}

template <class T = DefaultType, PostLiteral postMode, LoadDist dist, class U>
void LoadAlign(U& dstReg0, U& dstReg1, T*& srcAddr, int32_t postUpdateStride) {
  PYACL_REQUIRE_UPDATE(LoadAlign);
  LoadAlign<T, dist>(dstReg0, dstReg1, srcAddr);
  srcAddr += postUpdateStride;
}

template <class T = DefaultType, LoadDist dist, class U>
void LoadAlign(U& dstReg0, U& dstReg1, T* srcAddr, AddrReg offset) {
  LoadAlign<T, dist>(dstReg0, dstReg1, pyacl::simd::plus_bytes(srcAddr, offset.bytes));
}

// Blocks with a stride

template <class T = DefaultType, DataCopyMode dataMode, class U>
void LoadAlign(U& dstReg, T* srcAddr, uint32_t dataBlockStride, MaskReg& mask) {
  using Element = pyacl::simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(LoadAlign, kReg, kLoadBlocks, Element);
  PYACL_REQUIRE_ONE_REGISTER(LoadAlign, U);
  pyacl::simd::load_blocks("LoadAlign", pyacl::simd::operand(dstReg), srcAddr, dataBlockStride,
                           mask.bits);
}

template <class T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, class U>
void LoadAlign(U& dstReg, T*& srcAddr, uint32_t dataBlockStride, uint32_t repeatStride,
               MaskReg& mask) {
  constexpr bool updates = postMode == PostLiteral::POST_MODE_UPDATE;
  T* next =
      srcAddr + pyacl::simd::bytes_of_blocks("LoadAlign", "repeatStride", repeatStride) / sizeof(T);
  LoadAlign<T, dataMode>(dstReg, updates ? srcAddr : next, dataBlockStride, mask);
  if (updates) srcAddr = next;
}

// Masks, whose offsets count bytes

template <class T, MaskDist dist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& mask, T* srcAddr) {
  pyacl::simd::load_mask("LoadAlign", mask.bits, srcAddr,
                         dist == MaskDist::DIST_US   ? 16
                         : dist == MaskDist::DIST_DS ? 64
                                                     : 32);
}

template <class T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& mask, T*& srcAddr, int32_t offset) {
  PYACL_REQUIRE_UPDATE(LoadAlign);
  LoadAlign<T, dist>(mask, srcAddr);
  srcAddr = pyacl::simd::plus_bytes(srcAddr, offset);
}

template <class T, MaskDist dist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& mask, T* srcAddr, AddrReg offset) {
  LoadAlign<T, dist>(mask, pyacl::simd::plus_bytes(srcAddr, offset.bytes));
}

// Unaligned

template <class T>
void LoadUnAlignPre(UnalignRegForLoad& ureg, T* srcAddr) {
  ureg.next = reinterpret_cast<const uint8_t*>(srcAddr);
}

template <class T>
void LoadUnAlignPre(UnalignRegForLoad& ureg, T* srcAddr, AddrReg& areg) {
  LoadUnAlignPre(ureg, pyacl::simd::plus_bytes(srcAddr, areg.bytes));
}

template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>
void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, T*& srcAddr, uint32_t postUpdateStride) {
  using Element = pyacl::simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(LoadUnAlign, kReg, kLoadUnaligned, Element);
  PYACL_REQUIRE_UPDATE(LoadUnAlign);
  pyacl::simd::load_unaligned("LoadUnAlign", pyacl::simd::operand(dstReg), &ureg, srcAddr,
                              postUpdateStride * sizeof(T));
  srcAddr += postUpdateStride;
}

template <class T = DefaultType, class U>
void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, T* srcAddr) {
  PYACL_REQUIRE_ONE_REGISTER(LoadUnAlign, U);
  LoadUnAlign(dstReg, ureg, srcAddr, GetVecLen() / sizeof(T));
}

template <class T = DefaultType, class U>
void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, T*& srcAddr, AddrReg& areg, uint32_t inc) {
  using Element = pyacl::simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(LoadUnAlign, kReg, kLoadUnaligned, Element);
  PYACL_REQUIRE_ONE_REGISTER(LoadUnAlign, U);
  pyacl::simd::load_unaligned_at("LoadUnAlign", pyacl::simd::operand(dstReg), ureg, srcAddr, areg,
                                 inc);
}

template <class T = DefaultType, class U>
void Load(U& dstReg, T* srcAddr) {
  using Element = pyacl::simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(Load, kReg, kLoadUnaligned, Element);
  PYACL_REQUIRE_ONE_REGISTER(Load, U);
  pyacl::simd::load_unaligned("Load", pyacl::simd::operand(dstReg), nullptr, srcAddr, 0);
}

// By index

template <class T0 = DefaultType, class T1, class T2 = DefaultType, class T3, class T4>
void Gather(T3& dstReg, T1* baseAddr, T4& index, MaskReg& mask) {
  namespace simd = pyacl::simd;
  using Element = simd::ElementOf<T0, T3>;
  using Index = simd::ElementOf<T2, T4>;
  PYACL_REQUIRE_TYPE(Gather, kReg, kGatherLanes, T1);
  static_assert(
      sizeof(T1) == 1 ? simd::kWidens<Element, T1> : std::is_same_v<const Element, const T1>,
      "Gather keeps the element type, but widens 8-bit integers to 16 bits");
  static_assert(simd::kIndexes<Index, T1> && (sizeof(Index) < 8 || T4::REG_NUM >= T3::REG_NUM),
                "Gather takes uint16_t indices for 8- and 16-bit data, uint32_t for wider data, or "
                "uint64_t for 64-bit data, with an index for each element");
  simd::gather_lanes("Gather", simd::operand(dstReg), baseAddr, sizeof(T1), simd::operand(index),
                     mask.bits);
}

template <class T = DefaultType, class U, class S>
void GatherB(U& dstReg, T* baseAddr, S& index, MaskReg& mask) {
  namespace simd = pyacl::simd;
  using Element = simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(GatherB, kReg, kGatherRegisterBlocks, Element);
  PYACL_REQUIRE_ONE_REGISTER(GatherB, U);
  static_assert(std::is_same_v<typename S::ActualT, uint32_t>, "GatherB takes uint32_t offsets");
  simd::gather_blocks("GatherB", simd::operand(dstReg), baseAddr, simd::operand(index), mask.bits);
}

}  // namespace AscendC::Reg
