// The vector registers and masks of dav-3510, under the names that the device compiler gives them.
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

  MaskBits bits = kUnsetMask;
};

#undef PYACL_NO_REGISTERS

template <class T>
RegisterOperand operand(const Register<T>& r) {
  return {const_cast<T*>(r.lanes), type_of<T>(), sizeof(T), 1};
}

// Enables the next lanes of a loop over `remaining` elements, and counts them off.
inline MaskBits update_mask(uint32_t lane_bytes, uint32_t& remaining) {
  const uint32_t most = kVectorBytes / lane_bytes, lanes = remaining < most ? remaining : most;
  remaining -= lanes;
  return make_mask(lane_bytes, lanes);
}

template <class T>
T* plus_bytes(T* pointer, ptrdiff_t bytes) {
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(pointer) + bytes);
}

// Rules that the two APIs share. The `Wide` types have twice the bits of the `Narrow` ones.
template <class Narrow, class Wide>
constexpr bool kPacks = std::is_unsigned_v<Narrow> && 2 * sizeof(Narrow) == sizeof(Wide);
template <class Wide, class Narrow>
constexpr bool kWidens =
    std::is_integral_v<Wide> && std::is_integral_v<Narrow> && sizeof(Wide) == 2 * sizeof(Narrow) &&
    std::is_signed_v<Wide> == std::is_signed_v<Narrow>;
template <class Sum, class T>
constexpr bool kIsSumOf =
    std::is_integral_v<T> && sizeof(T) == 2 ? kWidens<Sum, T> : std::is_same_v<Sum, T>;
template <class Index, class T>
constexpr bool kIndexes = type_of<Index>() & (sizeof(T) <= 2   ? kUint16
                                              : sizeof(T) == 4 ? kUint32
                                                               : kUint32 | kUint64);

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
using vector_hifloat8_t = pyacl::simd::Register<hifloat8_t>;
using vector_fp8_e4m3fn_t = pyacl::simd::Register<fp8_e4m3fn_t>;
using vector_fp8_e5m2_t = pyacl::simd::Register<fp8_e5m2_t>;
using vector_fp8_e8m0_t = pyacl::simd::Register<fp8_e8m0_t>;
using vector_fp4x2_e2m1_t = pyacl::simd::Register<fp4x2_e2m1_t>;
using vector_fp4x2_e1m2_t = pyacl::simd::Register<fp4x2_e1m2_t>;
using vector_int4x2_t = pyacl::simd::Register<int4x2_t>;

using vector_s8 = vector_int8_t;
using vector_u8 = vector_uint8_t;
using vector_s16 = vector_int16_t;
using vector_u16 = vector_uint16_t;
using vector_s32 = vector_int32_t;
using vector_u32 = vector_uint32_t;
using vector_s64 = vector_int64_t;
using vector_u64 = vector_uint64_t;
using vector_f16 = vector_half;
using vector_bf16 = vector_bfloat16_t;
using vector_f32 = vector_float;
using vector_align = pyacl::simd::UnalignedRegister;
using vector_address = pyacl::simd::AddressRegister;
