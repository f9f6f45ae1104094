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

  // Neither full nor empty, so that a kernel which forgets to set it goes wrong here too.
  MaskBits bits = {{0x0123456789abcdee, 0, ~0ull, 0xfedcba9876543210}};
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
