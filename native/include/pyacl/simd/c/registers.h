// The C API's masks and address registers, and its barrier between loads and stores.
#pragma once

#include "pyacl/simd/registers.h"

using vector_load_unalign = vector_align;
using vector_store_unalign = vector_align;
using addr_reg = vector_address;
using iter_reg = vector_address;

constexpr uint32_t asc_get_vf_len() { return pyacl::simd::kVectorBytes; }

// Masks. The functions are templates, so that only using them fails on dav-2201.

constexpr pyacl::simd::MaskPattern PAT_ALL{0}, PAT_VL1{1}, PAT_VL2{2}, PAT_VL3{3}, PAT_VL4{4},
    PAT_VL8{5}, PAT_VL16{6}, PAT_VL32{7}, PAT_VL64{8}, PAT_VL128{9}, PAT_M3{10}, PAT_M4{11},
    PAT_H{12}, PAT_Q{13}, PAT_ALLF{15};

#define PYACL_PAIRS(name, function, width)                                                     \
  template <class M>                                                                           \
  void name(pyacl::simd::Mask<M>& dst0, pyacl::simd::Mask<M>& dst1, pyacl::simd::Mask<M> src0, \
            pyacl::simd::Mask<M> src1) {                                                       \
    pyacl::simd::function(#name, dst0.bits, dst1.bits, src0.bits, src1.bits, width / 8);       \
  }
#define PYACL_MASKS(width)                                            \
  template <class Result = vector_bool>                               \
  Result asc_create_mask_b##width(pyacl::simd::MaskPattern pattern) { \
    return {pyacl::simd::pattern_mask(width / 8, pattern)};           \
  }                                                                   \
  template <class Result = vector_bool>                               \
  Result asc_update_mask_b##width(uint32_t& remaining) {              \
    return {pyacl::simd::update_mask(width / 8, remaining)};          \
  }                                                                   \
  PYACL_PAIRS(asc_intlv_b##width, interleave_masks, width)            \
  PYACL_PAIRS(asc_deintlv_b##width, deinterleave_masks, width)
PYACL_MASKS(8)
PYACL_MASKS(16)
PYACL_MASKS(32)
#undef PYACL_MASKS
#undef PYACL_PAIRS

template <class Result = vector_bool>
Result asc_get_mask_spr_b16() {
  return {pyacl::simd::mask_from_vector_mask(2)};
}

template <class Result = vector_bool>
Result asc_get_mask_spr_b32() {
  return {pyacl::simd::mask_from_vector_mask(4)};
}

template <class M>
void asc_copy(pyacl::simd::Mask<M>& dst, pyacl::simd::Mask<M> src,
              pyacl::simd::Mask<M> mask = {pyacl::simd::kAllLanes}) {
  dst.bits = pyacl::simd::select_bits(mask.bits, src.bits, {});
}

template <class M>
void asc_select(pyacl::simd::Mask<M>& dst, pyacl::simd::Mask<M> src0, pyacl::simd::Mask<M> src1,
                pyacl::simd::Mask<M> mask) {
  dst.bits = pyacl::simd::select_bits(mask.bits, src0.bits, src1.bits);
}

template <class M, class T>
void asc_copy(pyacl::simd::Mask<M>& dst, const pyacl::simd::Register<T>& src, int16_t part) {
  PYACL_REQUIRE_TYPE(asc_copy, kCReg, kMaskFromRegister, T);
  dst.bits = pyacl::simd::mask_from_register("asc_copy", operand(src), part);
}

// Addresses

namespace pyacl::simd {

// An offset in elements, or an address register.
struct Offset {
  Offset(int32_t count = 0) : elements(count) {}
  Offset(AddressRegister r) : bytes(r.bytes) {}

  // The elements of a mask's offset are bytes.
  template <class T>
  T* from(T* base, ptrdiff_t element_bytes = sizeof(T)) const {
    return plus_bytes(base, elements * element_bytes + bytes);
  }

  int32_t elements = 0, bytes = 0;
};

template <class T, class P>
constexpr void require_pointer_to() {
  static_assert(std::is_same_v<T, P> || (std::is_same_v<T, int4x2_t> && type_of<P>() == kInt4),
                "the pointer must have the register's element type: cast one of them");
}

// Those of the loops around a call, outermost first. The compile step adds them as an argument.
struct LoopIndices {
  uint16_t of[4];
};

}  // namespace pyacl::simd

#define PYACL_ADDRESS(name, bytes)                                                                 \
  inline addr_reg name(pyacl::simd::LoopIndices i, uint32_t offset0, uint32_t offset1 = 0,         \
                       uint32_t offset2 = 0, uint32_t offset3 = 0) {                               \
    return {int32_t(                                                                               \
        bytes * (i.of[0] * offset0 + i.of[1] * offset1 + i.of[2] * offset2 + i.of[3] * offset3))}; \
  }                                                                                                \
  inline addr_reg name(uint32_t offset0, uint32_t offset1 = 0, uint32_t offset2 = 0,               \
                       uint32_t offset3 = 0) {                                                     \
    if (offset0 | offset1 | offset2 | offset3) pyacl::simd::fault_on_missing_loops(#name);         \
    return {0};                                                                                    \
  }
PYACL_ADDRESS(asc_update_addr_reg_b8, 1)
PYACL_ADDRESS(asc_update_addr_reg_b16, 2)
PYACL_ADDRESS(asc_update_addr_reg_b32, 4)
// Older names.
PYACL_ADDRESS(asc_create_iter_reg_b8, 1)
PYACL_ADDRESS(asc_create_iter_reg_b16, 2)
PYACL_ADDRESS(asc_create_iter_reg_b32, 4)
#undef PYACL_ADDRESS

enum MEM_TYPE : uint8_t {
  VV_ALL,
  VST_VLD,
  VLD_VST,
  VST_VST,
  VS_ALL,
  VST_LD,
  VLD_ST,
  VST_ST,
  SV_ALL,
  ST_VLD,
  LD_VST,
  ST_VST,
  SS_ALL,
  ST_LD,
  LD_ST,
  ST_ST
};

// Of each four, the last two hold back only stores, which never overtake here.
inline void asc_mem_bar(MEM_TYPE type) {
  if (type % 4 < 2) pyacl::simd::order_loads_after_stores("asc_mem_bar");
}
