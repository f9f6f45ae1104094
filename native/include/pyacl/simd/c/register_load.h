// The C API's loads from UB to registers.
#pragma once

#include "pyacl/simd/c/registers.h"

// Aligned

#define PYACL_LOAD(name, updating, op, unit)                                                \
  template <class T, class P>                                                               \
  void name(pyacl::simd::Register<T>& dst, const P* src, pyacl::simd::Offset offset = {}) { \
    PYACL_REQUIRE_TYPE(name, kCReg, op, T);                                                 \
    pyacl::simd::require_pointer_to<T, P>();                                                \
    load_register({#name, pyacl::simd::Op::op, unit}, operand(dst), offset.from(src));      \
  }                                                                                         \
  template <class T, class P>                                                               \
  void updating(pyacl::simd::Register<T>& dst, P*& src, int32_t offset) {                   \
    name(dst, src);                                                                         \
    src += offset;                                                                          \
  }
PYACL_LOAD(asc_loadalign, asc_loadalign_postupdate, kLoadRegister, 1)
PYACL_LOAD(asc_loadalign_brc_elem, asc_loadalign_brc_elem_postupdate, kLoadBroadcast, sizeof(T))
PYACL_LOAD(asc_loadalign_brc_datablock, asc_loadalign_brc_datablock_postupdate, kLoadBroadcastBlock,
           32)
PYACL_LOAD(asc_loadalign_brc_elem2datablock, asc_loadalign_brc_elem2datablock_postupdate,
           kLoadToBlocks, sizeof(T))
PYACL_LOAD(asc_loadalign_upsample, asc_loadalign_upsample_postupdate, kLoadUpsample, sizeof(T))
PYACL_LOAD(asc_loadalign_downsample, asc_loadalign_downsample_postupdate, kLoadDownsample,
           sizeof(T))
PYACL_LOAD(asc_loadalign_unpack, asc_loadalign_unpack_postupdate, kLoadUnpack, sizeof(T))
PYACL_LOAD(asc_loadalign_unpack4, asc_loadalign_unpack4_postupdate, kLoadUnpack4, 1)
// Older names.
PYACL_LOAD(asc_loadalign_brc, asc_loadalign_brc_postupdate, kLoadBroadcast, sizeof(T))
PYACL_LOAD(asc_loadalign_brc_v2, asc_loadalign_brc_postupdate_v2, kLoadBroadcastBlock, 32)
PYACL_LOAD(asc_loadalign_brc_v3, asc_loadalign_brc_postupdate_v3, kLoadToBlocks, sizeof(T))
PYACL_LOAD(asc_loadalign_unpack_v2, asc_loadalign_unpack_postupdate_v2, kLoadUnpack4, 1)
#undef PYACL_LOAD

template <class T, class P>
void asc_loadalign_deintlv(pyacl::simd::Register<T>& dst0, pyacl::simd::Register<T>& dst1,
                           const P* src, pyacl::simd::Offset offset = {}) {
  PYACL_REQUIRE_TYPE(asc_loadalign_deintlv, kCReg, kLoadDeinterleave, T);
  pyacl::simd::require_pointer_to<T, P>();
  load_register({"asc_loadalign_deintlv", pyacl::simd::Op::kLoadDeinterleave, sizeof(T)},
                operand(dst0), offset.from(src), dst1.lanes);
}

template <class T, class P>
void asc_loadalign_deintlv_postupdate(pyacl::simd::Register<T>& dst0,
                                      pyacl::simd::Register<T>& dst1, P*& src, int32_t offset) {
  asc_loadalign_deintlv(dst0, dst1, src);
  src += offset;
}

template <class T, class P, class M>
void asc_loadalign(pyacl::simd::Register<T>& dst, const P* src, uint16_t block_stride,
                   uint16_t repeat_stride, const pyacl::simd::Mask<M>& mask) {
  PYACL_REQUIRE_TYPE(asc_loadalign, kCReg, kLoadBlocks, T);
  pyacl::simd::require_pointer_to<T, P>();
  load_blocks("asc_loadalign", operand(dst), src + repeat_stride * (32 / sizeof(P)), block_stride,
              mask.bits);
}

template <class T, class P, class M>
void asc_loadalign_postupdate(pyacl::simd::Register<T>& dst, P*& src, uint16_t block_stride,
                              uint16_t repeat_stride, const pyacl::simd::Mask<M>& mask) {
  asc_loadalign(dst, src, block_stride, 0, mask);
  src += repeat_stride * (32 / sizeof(P));
}

#define PYACL_LOAD_MASK(name, bytes)                                                           \
  template <class M>                                                                           \
  void name(pyacl::simd::Mask<M>& dst, const uint32_t* src, pyacl::simd::Offset offset = {}) { \
    load_mask(#name, dst.bits, offset.from(src, 1), bytes);                                    \
  }                                                                                            \
  template <class M>                                                                           \
  void name##_postupdate(pyacl::simd::Mask<M>& dst, uint32_t*& src, int32_t offset) {          \
    name(dst, src);                                                                            \
    src = pyacl::simd::plus_bytes(src, offset);                                                \
  }
PYACL_LOAD_MASK(asc_loadalign, 32)
PYACL_LOAD_MASK(asc_loadalign_upsample, 16)
PYACL_LOAD_MASK(asc_loadalign_downsample, 64)
#undef PYACL_LOAD_MASK

// Unaligned

template <class P>
void asc_loadunalign_pre(vector_load_unalign& dst, const P* src, addr_reg offset = {0}) {
  static_assert(pyacl::simd::kHasRegisters<P>,
                "asc_loadunalign_pre: dav-2201 has no vector registers");
  dst.next = reinterpret_cast<const uint8_t*>(src) + offset.bytes;
}

template <class T, class P>
void asc_loadunalign_postupdate(pyacl::simd::Register<T>& dst, vector_load_unalign& src0, P*& src1,
                                uint32_t count) {
  PYACL_REQUIRE_TYPE(asc_loadunalign, kCReg, kLoadUnaligned, T);
  pyacl::simd::require_pointer_to<T, std::remove_const_t<P>>();
  load_unaligned("asc_loadunalign", operand(dst), &src0, src1, count * sizeof(P));
  src1 += count;
}

template <class T, class P>
void asc_loadunalign(pyacl::simd::Register<T>& dst, vector_load_unalign& src0, const P* src1) {
  asc_loadunalign_postupdate(dst, src0, src1, dst.kLanes);
}

template <class T, class P>
void asc_loadunalign_postupdate(pyacl::simd::Register<T>& dst, vector_load_unalign& src0,
                                const P* src1, addr_reg& offset, uint32_t inc) {
  PYACL_REQUIRE_TYPE(asc_loadunalign, kCReg, kLoadUnaligned, T);
  pyacl::simd::require_pointer_to<T, P>();
  load_unaligned_at("asc_loadunalign", operand(dst), src0, src1, offset, inc);
}

template <class T, class P>
void asc_load(pyacl::simd::Register<T>& dst, const P* src) {
  PYACL_REQUIRE_TYPE(asc_load, kCReg, kLoadUnaligned, T);
  pyacl::simd::require_pointer_to<T, P>();
  load_unaligned("asc_load", operand(dst), nullptr, src, 0);
}

// By index

template <class D, class T, class I, class M>
void asc_gather(pyacl::simd::Register<D>& dst, const T* table,
                const pyacl::simd::Register<I>& index, const pyacl::simd::Mask<M>& mask) {
  static_assert(sizeof(T) <= 4, "asc_gather takes no 64-bit data");
  static_assert((std::is_same_v<I, uint16_t> && sizeof(T) <= 2) ||
                    (std::is_same_v<I, uint32_t> && sizeof(T) >= 2),
                "asc_gather takes uint16_t indices for 8- and 16-bit data, and uint32_t indices "
                "for 16- and 32-bit data");
  static_assert(std::is_same_v<D, T> || (sizeof(T) == 1 && pyacl::simd::kWidens<D, T>),
                "asc_gather keeps the element type, or widens 8-bit integers to 16 bits");
  PYACL_REQUIRE_TYPE(asc_gather, kCReg, kGatherLanes, T);
  gather_lanes("asc_gather", operand(dst), table, sizeof(T), operand(index), mask.bits);
}

template <class T, class I, class M>
pyacl::simd::Register<T> asc_gather(const T* table, const pyacl::simd::Register<I>& index,
                                    const pyacl::simd::Mask<M>& mask) {
  pyacl::simd::Register<T> result;
  asc_gather(result, table, index, mask);
  return result;
}

template <class T, class P, class I, class M = bool>
void asc_gather_datablock(pyacl::simd::Register<T>& dst, const P* table,
                          const pyacl::simd::Register<I>& offsets,
                          const pyacl::simd::Mask<M>& mask = {pyacl::simd::kAllLanes}) {
  static_assert(std::is_same_v<I, uint32_t>, "asc_gather_datablock takes vector_uint32_t offsets");
  pyacl::simd::require_pointer_to<T, P>();
  gather_blocks("asc_gather_datablock", operand(dst), table, operand(offsets), mask.bits);
}
