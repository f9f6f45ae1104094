// The C API's stores from registers to UB.
#pragma once

#include "pyacl/simd/c/registers.h"

// Aligned

#define PYACL_STORE(name, updating, op)                                                      \
  template <class P, class T, class M>                                                       \
  void name(P* dst, const pyacl::simd::Register<T>& src, const pyacl::simd::Mask<M>& mask) { \
    PYACL_REQUIRE_TYPE(name, kCReg, op, T);                                                  \
    pyacl::simd::require_pointer_to<T, P>();                                                 \
    store_register({#name, pyacl::simd::Op::op, sizeof(T)}, dst, operand(src), mask.bits);   \
  }                                                                                          \
  template <class P, class T, class M>                                                       \
  void name(P* dst, const pyacl::simd::Register<T>& src, pyacl::simd::Offset offset,         \
            const pyacl::simd::Mask<M>& mask) {                                              \
    name(offset.from(dst), src, mask);                                                       \
  }                                                                                          \
  template <class P, class T, class M>                                                       \
  void updating(P*& dst, const pyacl::simd::Register<T>& src, int32_t offset,                \
                const pyacl::simd::Mask<M>& mask) {                                          \
    name(dst, src, mask);                                                                    \
    dst += offset;                                                                           \
  }
PYACL_STORE(asc_storealign, asc_storealign_postupdate, kStoreRegister)
PYACL_STORE(asc_storealign_pack, asc_storealign_pack_postupdate, kStorePack)
PYACL_STORE(asc_storealign_pack_quarter, asc_storealign_pack_quarter_postupdate, kStorePack4)
// Older names.
PYACL_STORE(asc_storealign_pack_v2, asc_storealign_pack_postupdate_v2, kStorePack4)
#undef PYACL_STORE

template <class P, class T>
void asc_storealign_1st(P* dst, const pyacl::simd::Register<T>& src,
                        pyacl::simd::Offset offset = {}) {
  PYACL_REQUIRE_TYPE(asc_storealign_1st, kCReg, kStoreFirst, T);
  pyacl::simd::require_pointer_to<T, P>();
  store_register({"asc_storealign_1st", pyacl::simd::Op::kStoreFirst, sizeof(T)}, offset.from(dst),
                 operand(src), {{1}});
}

template <class P, class T>
void asc_storealign_1st_postupdate(P*& dst, const pyacl::simd::Register<T>& src, int32_t offset) {
  asc_storealign_1st(dst, src);
  dst += offset;
}

template <class P, class T>
void asc_storealign_intlv(P* dst, const pyacl::simd::Register<T>& src0,
                          const pyacl::simd::Register<T>& src1, pyacl::simd::Offset offset = {}) {
  PYACL_REQUIRE_TYPE(asc_storealign_intlv, kCReg, kStoreInterleave, T);
  pyacl::simd::require_pointer_to<T, P>();
  store_register({"asc_storealign_intlv", pyacl::simd::Op::kStoreInterleave, sizeof(T)},
                 offset.from(dst), operand(src0), pyacl::simd::kAllLanes, src1.lanes);
}

template <class T, class M>
void asc_storealign(T* dst, const pyacl::simd::Register<T>& src, uint16_t block_stride,
                    uint16_t repeat_stride, const pyacl::simd::Mask<M>& mask) {
  PYACL_REQUIRE_TYPE(asc_storealign, kCReg, kStoreBlocks, T);
  store_blocks("asc_storealign", dst + repeat_stride * (32 / sizeof(T)), operand(src), block_stride,
               mask.bits);
}

template <class T, class M>
void asc_storealign_postupdate(T*& dst, const pyacl::simd::Register<T>& src, uint16_t block_stride,
                               uint16_t repeat_stride, const pyacl::simd::Mask<M>& mask) {
  asc_storealign(dst, src, block_stride, 0, mask);
  dst += repeat_stride * (32 / sizeof(T));
}

#define PYACL_STORE_MASK(name, bytes)                                                   \
  template <class P, class M>                                                           \
  void name(P* dst, const pyacl::simd::Mask<M>& src, pyacl::simd::Offset offset = {}) { \
    static_assert(std::is_unsigned_v<P> && sizeof(P) <= 4,                              \
                  #name " stores a mask as uint8_t, uint16_t or uint32_t");             \
    store_mask(#name, offset.from(dst, 1), src.bits, bytes);                            \
  }                                                                                     \
  template <class P, class M>                                                           \
  void name##_postupdate(P*& dst, const pyacl::simd::Mask<M>& src, int32_t offset) {    \
    name(dst, src);                                                                     \
    dst = pyacl::simd::plus_bytes(dst, offset);                                         \
  }
PYACL_STORE_MASK(asc_storealign, 32)
PYACL_STORE_MASK(asc_storealign_pack, 16)
#undef PYACL_STORE_MASK

// Unaligned

template <class P, class T>
void asc_storeunalign(P* dst, vector_store_unalign& src0, const pyacl::simd::Register<T>& src1,
                      uint32_t count) {
  PYACL_REQUIRE_TYPE(asc_storeunalign, kCReg, kStoreUnaligned, T);
  pyacl::simd::require_pointer_to<T, P>();
  store_unaligned("asc_storeunalign", dst, operand(src1), &src0, count);
}

template <class P, class T>
void asc_storeunalign_postupdate(P*& dst, vector_store_unalign& src0,
                                 const pyacl::simd::Register<T>& src1, uint32_t count) {
  asc_storeunalign(dst, src0, src1, count);
  dst += count;
}

template <class P, class T>
void asc_storeunalign_postupdate(P* dst, vector_store_unalign& src0,
                                 const pyacl::simd::Register<T>& src1, addr_reg& offset) {
  asc_storeunalign(pyacl::simd::plus_bytes(dst, offset.bytes), src0, src1, src1.kLanes);
  offset.bytes += asc_get_vf_len();
}

template <class P, class T>
void asc_storeunalign_postupdate(P* dst, vector_store_unalign& src0,
                                 const pyacl::simd::Register<T>& src1) {
  PYACL_REQUIRE_TYPE(asc_storeunalign_postupdate, kCReg, kStoreUnaligned, T);
  pyacl::simd::require_pointer_to<T, P>();
  store_squeezed("asc_storeunalign_postupdate", dst, operand(src1), src0, true);
}

// A pointer to bytes takes the mask of 32-bit lanes.
template <class P, class M>
void asc_storeunalign_postupdate(P*& dst, vector_store_unalign& src0,
                                 const pyacl::simd::Mask<M>& src1) {
  static_assert(std::is_unsigned_v<P> && sizeof(P) <= 4,
                "asc_storeunalign_postupdate stores a mask as uint8_t, uint16_t or uint32_t");
  dst += store_mask_unaligned("asc_storeunalign_postupdate", dst, src1.bits, sizeof(P) == 2 ? 2 : 4,
                              src0) /
         sizeof(P);
}

template <class P>
void asc_storeunalign_post(P* dst, vector_store_unalign& src, int32_t offset) {
  finish_unaligned("asc_storeunalign_post", src, dst + offset);
}

template <class P>
void asc_storeunalign_post(P* dst, vector_store_unalign& src) {
  asc_storeunalign_post(pyacl::simd::plus_bytes(dst, pyacl::simd::squeezed_bytes()), src, 0);
}

// The reference's examples disagree on the offset to give, so any will do.
template <class P>
void asc_storeunalign_post(P*, vector_store_unalign& src, addr_reg) {
  asc_storeunalign_post(src.next, src, 0);
}

template <class P>
void asc_storeunalign_post_postupdate(P*& dst, vector_store_unalign& src, int32_t offset) {
  asc_storeunalign_post(dst, src, 0);
  dst += offset;
}

template <class P, class T>
void asc_store(P* dst, const pyacl::simd::Register<T>& src,
               uint32_t count = pyacl::simd::Register<T>::kLanes) {
  PYACL_REQUIRE_TYPE(asc_store, kCReg, kStoreUnaligned, T);
  pyacl::simd::require_pointer_to<T, P>();
  if (!count) pyacl::fault("asc_store: the count is 0, but must be at least 1");
  store_unaligned("asc_store", dst, operand(src), nullptr, count);
}

// By index

template <class T, class I, class M>
void asc_scatter(T* dst, const pyacl::simd::Register<T>& src, const pyacl::simd::Register<I>& index,
                 const pyacl::simd::Mask<M>& mask) {
  PYACL_REQUIRE_TYPE(asc_scatter, kCReg, kScatterLanes, T);
  static_assert(
      pyacl::simd::kIndexes<I, T>,
      "asc_scatter takes uint16_t indices for 8- and 16-bit data, and uint32_t indices for "
      "32-bit data");
  scatter_lanes("asc_scatter", dst, operand(src), operand(index), mask.bits);
}

// The older order of the arguments.
template <class T, class I, class M>
void asc_scatter(const pyacl::simd::Register<T>& src, T* dst, const pyacl::simd::Register<I>& index,
                 const pyacl::simd::Mask<M>& mask) {
  asc_scatter(dst, src, index, mask);
}
