// The vector registers and masks of dav-3510, as the C API has them.
#pragma once

#include "pyacl/simd/builtins.h"
#include "pyacl/simd/runtime/registers.h"

namespace pyacl::simd {

template <class T>
constexpr bool kHasRegisters = __NPU_ARCH__ == 3510;

#define PYACL_NO_REGISTERS "dav-2201 has no vector registers: compute on UB, or build for dav-3510"

// Casts between references to these are common in kernels, hence may_alias.
template <class T>
struct [[gnu::may_alias]] Register {
  static_assert(kHasRegisters<T>, PYACL_NO_REGISTERS);
  static constexpr uint32_t kLanes = kVectorBytes / sizeof(T);

  Register() {
    __builtin_memset(static_cast<void*>(lanes), kUbPoison, kVectorBytes);
    if (kIsInstrumented) note_new_register(lanes);
  }
  Register(const Register& other) { copy(other.lanes); }
  template <class U>
  explicit Register(const Register<U>& other) {
    copy(other.lanes);
  }
  Register& operator=(const Register& other) {
    copy(other.lanes);
    return *this;
  }

  alignas(8) T lanes[kLanes];

 private:
  void copy(const void* source) {
    __builtin_memmove(static_cast<void*>(lanes), source, kVectorBytes);
    if (kIsInstrumented) note_register_copy(lanes, source);
  }
};

// A template, so that only using it fails on dav-2201.
template <class T = bool>
struct Mask {
  static_assert(kHasRegisters<T>, PYACL_NO_REGISTERS);

  MaskBits bits;
};

#undef PYACL_NO_REGISTERS

// Every `step`th lane among the first `lanes`, or among the first 1/`divisor` of them all.
struct MaskPattern {
  uint32_t lanes;
  uint32_t divisor = 1;
  uint32_t step = 1;
};

inline MaskBits create_mask(uint32_t lane_bytes, MaskPattern pattern) {
  const uint32_t most = kVectorBytes / lane_bytes / pattern.divisor;
  return make_mask(lane_bytes, pattern.lanes < most ? pattern.lanes : most, pattern.step);
}

inline MaskBits update_mask(uint32_t lane_bytes, uint32_t& remaining) {
  const uint32_t most = kVectorBytes / lane_bytes, lanes = remaining < most ? remaining : most;
  remaining -= lanes;
  return make_mask(lane_bytes, lanes);
}

}  // namespace pyacl::simd

using vector_bool = pyacl::simd::Mask<>;
using vector_int8_t = pyacl::simd::Register<int8_t>;
using vector_uint8_t = pyacl::simd::Register<uint8_t>;
using vector_int16_t = pyacl::simd::Register<int16_t>;
using vector_uint16_t = pyacl::simd::Register<uint16_t>;
using vector_int32_t = pyacl::simd::Register<int32_t>;
using vector_uint32_t = pyacl::simd::Register<uint32_t>;
using vector_int64_t = pyacl::simd::Register<int64_t>;
using vector_uint64_t = pyacl::simd::Register<uint64_t>;
using vector_half = pyacl::simd::Register<half>;
using vector_bfloat16_t = pyacl::simd::Register<bfloat16_t>;
using vector_float = pyacl::simd::Register<float>;

constexpr uint32_t asc_get_vf_len() { return pyacl::simd::kVectorBytes; }

// Masks

constexpr pyacl::simd::MaskPattern PAT_ALL{256}, PAT_ALLF{0}, PAT_H{256, 2}, PAT_Q{256, 4},
    PAT_M3{256, 1, 3}, PAT_M4{256, 1, 4}, PAT_VL1{1}, PAT_VL2{2}, PAT_VL3{3}, PAT_VL4{4},
    PAT_VL8{8}, PAT_VL16{16}, PAT_VL32{32}, PAT_VL64{64}, PAT_VL128{128};

#define PYACL_MASKS(bits)                                            \
  template <class Result = vector_bool>                              \
  Result asc_create_mask_b##bits(pyacl::simd::MaskPattern pattern) { \
    return {pyacl::simd::create_mask(bits / 8, pattern)};            \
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
  pyacl::simd::load_register(dst.lanes, src);
}

template <class T, class M>
void asc_storealign(T* dst, const pyacl::simd::Register<T>& src, const pyacl::simd::Mask<M>& mask) {
  pyacl::simd::store_register(dst, src.lanes, sizeof(T), mask.bits);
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
