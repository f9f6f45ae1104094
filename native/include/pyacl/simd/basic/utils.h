// Constants and helpers that the reference does not list, but that kernels use all the same.
#pragma once

#include <cstdint>

#include "pyacl/simd/types.h"

namespace AscendC {

constexpr uint16_t ONE_BLK_SIZE = pyacl::simd::kBlockBytes;
constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
constexpr int32_t DEFAULT_C0_SIZE = 32;
constexpr int32_t DEFAULT_BLOCK_SIZE = 256;
constexpr int32_t BLOCK_CUBE = 16;
constexpr int32_t CUBE_MAX_SIZE = 256;
constexpr int32_t BYTE_PER_FRACTAL = 512;
constexpr int32_t HALF_FACTOR = 2;
constexpr int32_t DOUBLE_FACTOR = 2;
constexpr int32_t K_MAX_DIM = 8;
constexpr uint32_t INT4_TWO = 2;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1;
constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;

constexpr uint8_t B8_BYTE_SIZE = 1;
constexpr uint8_t B16_BYTE_SIZE = 2;
constexpr uint8_t B32_BYTE_SIZE = 4;
constexpr uint8_t B64_BYTE_SIZE = 8;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16;
constexpr uint8_t B32_DATA_NUM_PER_BLOCK = 8;
constexpr uint32_t ONE_BLK_HALF_NUM = 16;
constexpr uint32_t ONE_BLK_FLOAT_NUM = 8;

constexpr uint16_t TWO_BLK_SIZE = 2 * ONE_BLK_SIZE;
constexpr int32_t B32_BIT_SIZE = 32;

constexpr int32_t MIX = 0, AIC = 1, AIV = 2;

constexpr uint32_t F32_INF = 0x7f800000;
constexpr uint32_t F32_NEG_INF = 0xff800000;
constexpr uint32_t F32_NAN = 0x7fc00000;
union NotNumUnion {
  float f;
  uint32_t i;
};

constexpr uint32_t TOTAL_UB_SIZE = (__NPU_ARCH__ == 3510 ? 248 : 192) * 1024;
constexpr uint32_t TMP_UB_SIZE = 8 * 1024;
constexpr uint32_t TMP_UB_OFFSET = (__NPU_ARCH__ == 3510 ? 248 : 184) * 1024;
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = TMP_UB_OFFSET;
constexpr uint32_t CACHE_LINE_SIZE = 64;
constexpr size_t RESERVED_WORKSPACE = 16 << 20;
#if __NPU_ARCH__ == 3510
constexpr uint32_t VECTOR_REG_WIDTH = pyacl::simd::kVectorBytes;
constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 2 * VECTOR_REG_WIDTH;
constexpr uint32_t ONE_BLOCK_SIZE = ONE_BLK_SIZE;
#endif

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t num1, int32_t num2) {
  return num2 == 0 ? 0 : int32_t((int64_t{num1} + num2 - 1) / num2);
}

// The bits of a scalar, as a U. Those above its own are zero.
template <class T, class U = uint64_t>
U GetScalarBitcodeValue(T scalarValue) {
  U bits{};
  __builtin_memcpy(static_cast<void*>(&bits), &scalarValue,
                   sizeof(T) < sizeof(U) ? sizeof(T) : sizeof(U));
  return bits;
}

// Binds only the compiler. It orders no pipes.
inline void Barrier() { __asm__ volatile(""); }

template <bool b>
struct BoolInst {
  using Type = BoolInst;
  static constexpr bool value = b;
};
using TrueType = BoolInst<true>;
using FalseType = BoolInst<false>;

template <class A, class B>
struct IsSameType : BoolInst<std::is_same_v<A, B>> {};
template <class A, class B>
inline constexpr bool IsSameTypeV = std::is_same_v<A, B>;

template <bool condition, class A, class B>
struct Conditional : std::conditional<condition, A, B> {};

template <class... Types>
struct Tuple {};

template <class T, class... Candidates>
constexpr bool SupportType() {
  return (std::is_same_v<T, Candidates> || ...);
}
template <class T, int... sizes>
constexpr bool SupportBytes() {
  return ((sizeof(T) == sizes) || ...);
}
template <auto value, auto... candidates>
constexpr bool SupportEnum() {
  return ((value == candidates) || ...);
}

// Tensors of these count their elements in half bytes.
template <class T>
constexpr bool IsHalfByteDataType() {
  return SupportType<T, int4b_t, fp4x2_e2m1_t, fp4x2_e1m2_t>();
}
template <class T>
struct SizeOfBits {
  static constexpr uint32_t value = IsHalfByteDataType<T>() ? 4 : 8 * sizeof(T);
};

}  // namespace AscendC

// Every block runs on a vector core.
constexpr int32_t g_coreType = AscendC::AIV;
#define ASCEND_IS_NOT_AIV constexpr(false)
#define ASCEND_IS_NOT_AIC constexpr(true)

#define UB_ADDR __ubuf__ uint8_t*
#ifndef likely
#define likely(x) __builtin_expect(!!(x), 1)
#endif
#ifndef unlikely
#define unlikely(x) __builtin_expect(!!(x), 0)
#endif
