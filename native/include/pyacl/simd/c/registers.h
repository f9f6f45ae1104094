// The vector registers and masks of dav-3510, as the C API has them.
#pragma once

#include "pyacl/simd/registers.h"

constexpr uint32_t asc_get_vf_len() { return pyacl::simd::kVectorBytes; }

// Masks

constexpr pyacl::simd::MaskPattern PAT_ALL{0}, PAT_VL1{1}, PAT_VL2{2}, PAT_VL3{3}, PAT_VL4{4},
    PAT_VL8{5}, PAT_VL16{6}, PAT_VL32{7}, PAT_VL64{8}, PAT_VL128{9}, PAT_M3{10}, PAT_M4{11},
    PAT_H{12}, PAT_Q{13}, PAT_ALLF{15};

#define PYACL_MASKS(bits)                                            \
  template <class Result = vector_bool>                              \
  Result asc_create_mask_b##bits(pyacl::simd::MaskPattern pattern) { \
    return {pyacl::simd::pattern_mask(bits / 8, pattern)};           \
  }                                                                  \
  template <class Result = vector_bool>                              \
  Result asc_update_mask_b##bits(uint32_t& remaining) {              \
    return {pyacl::simd::update_mask(bits / 8, remaining)};          \
  }
PYACL_MASKS(8)
PYACL_MASKS(16)
PYACL_MASKS(32)
#undef PYACL_MASKS

// Loads, stores and gathers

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

inline void asc_mem_bar(MEM_TYPE) { pyacl::simd::barrier(pyacl::Pipe::kVector, "asc_mem_bar"); }

template <class T>
void asc_loadalign(pyacl::simd::Register<T>& dst, const T* src) {
  pyacl::simd::load_register("asc_loadalign", pyacl::simd::operand(dst), src);
}

template <class T, class M>
void asc_storealign(T* dst, const pyacl::simd::Register<T>& src, const pyacl::simd::Mask<M>& mask) {
  pyacl::simd::store_register("asc_storealign", dst, pyacl::simd::operand(src), mask.bits);
}

template <class D, class T, class I, class M>
void asc_gather(pyacl::simd::Register<D>& dst, const T* table,
                const pyacl::simd::Register<I>& index, const pyacl::simd::Mask<M>& mask) {
  static_assert(sizeof(T) <= 4, "asc_gather takes no 64-bit data");
  static_assert((std::is_same_v<I, uint16_t> && sizeof(T) <= 2) ||
                    (std::is_same_v<I, uint32_t> && sizeof(T) >= 2),
                "asc_gather takes uint16_t indices for 8- and 16-bit data, and uint32_t indices "
                "for 16- and 32-bit data");
  static_assert(std::is_same_v<D, T> || (std::is_same_v<T, int8_t> && std::is_same_v<D, int16_t>) ||
                    (std::is_same_v<T, uint8_t> && std::is_same_v<D, uint16_t>),
                "asc_gather keeps the element type, or widens 8-bit integers to 16 bits");
  pyacl::simd::gather_lanes(dst.lanes, table, sizeof(T), index.lanes, sizeof(I), mask.bits);
}

template <class T, class I, class M>
pyacl::simd::Register<T> asc_gather(const T* table, const pyacl::simd::Register<I>& index,
                                    const pyacl::simd::Mask<M>& mask) {
  pyacl::simd::Register<T> result;
  asc_gather(result, table, index, mask);
  return result;
}

template <class T, class I>
void asc_gather(pyacl::simd::Register<T>& dst, const pyacl::simd::Register<T>& src,
                const pyacl::simd::Register<I>& index) {
  static_assert(sizeof(T) <= 4, "asc_gather takes no 64-bit data");
  static_assert(std::is_unsigned_v<I> && sizeof(I) == sizeof(T),
                "asc_gather from a register takes unsigned indices as wide as the data");
  pyacl::simd::permute_lanes(dst.lanes, src.lanes, index.lanes, sizeof(T));
}

template <class T, class I, class M = bool>
void asc_gather_datablock(pyacl::simd::Register<T>& dst, const T* table,
                          const pyacl::simd::Register<I>& offsets,
                          const pyacl::simd::Mask<M>& mask = {pyacl::simd::kAllLanes}) {
  static_assert(std::is_same_v<I, uint32_t>, "asc_gather_datablock takes vector_uint32_t offsets");
  pyacl::simd::gather_blocks(dst.lanes, table, offsets.lanes, mask.bits);
}
