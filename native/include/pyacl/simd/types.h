// Element types.
#pragma once

#include "pyacl/complex.h"
#include "pyacl/half.h"
#include "pyacl/storage_types.h"

namespace pyacl::simd {

constexpr uint32_t kBlockBytes = 32;
// One repeat on dav-2201, one register on dav-3510.
constexpr uint32_t kVectorBytes = 256;

// Each one's constant, its bit, its C++ type, and its name in messages.
#define PYACL_ELEMENT_TYPES(TYPE)                           \
  TYPE(Int8, 0, int8_t, "int8")                             \
  TYPE(Int16, 1, int16_t, "int16")                          \
  TYPE(Int32, 2, int32_t, "int32")                          \
  TYPE(Int64, 3, int64_t, "int64")                          \
  TYPE(Uint8, 4, uint8_t, "uint8")                          \
  TYPE(Uint16, 5, uint16_t, "uint16")                       \
  TYPE(Uint32, 6, uint32_t, "uint32")                       \
  TYPE(Uint64, 7, uint64_t, "uint64")                       \
  TYPE(Half, 8, half, "float16")                            \
  TYPE(BFloat16, 9, bfloat16_t, "bfloat16")                 \
  TYPE(Float, 10, float, "float32")                         \
  TYPE(Bool, 11, bool, "bool")                              \
  TYPE(Double, 12, double, "float64")                       \
  TYPE(HiFloat8, 13, hifloat8_t, "hifloat8")                \
  TYPE(E4M3, 14, fp8_e4m3fn_t, "fp8_e4m3fn")                \
  TYPE(E5M2, 15, fp8_e5m2_t, "fp8_e5m2")                    \
  TYPE(E8M0, 16, fp8_e8m0_t, "fp8_e8m0")                    \
  TYPE(E2M1Pair, 17, fp4x2_e2m1_t, "fp4x2_e2m1")            \
  TYPE(E1M2Pair, 18, fp4x2_e1m2_t, "fp4x2_e1m2")            \
  TYPE(Int4Pair, 19, int4x2_t, "int4x2")                    \
  TYPE(Complex32, 20, AscendC::Complex<half>, "complex32")  \
  TYPE(Complex64, 21, AscendC::Complex<float>, "complex64") \
  TYPE(Int4, 22, int4b_t, "int4")

// One bit each, so that a list of types is their sum.
#define PYACL_TYPE(name, bit, ...) k##name = 1 << bit,
enum Type : int32_t { kOther = 0, PYACL_ELEMENT_TYPES(PYACL_TYPE) };
#undef PYACL_TYPE

constexpr int kFloats = kHalf | kFloat;
constexpr int kSigned = kInt8 | kInt16 | kInt32 | kInt64;
constexpr int kUnsigned = kUint8 | kUint16 | kUint32 | kUint64;
constexpr int kIntegers = kSigned | kUnsigned;
constexpr int k8Bit = kInt8 | kUint8;
constexpr int k64Bit = kInt64 | kUint64;
constexpr int kNumbers = kIntegers | kFloats | kBFloat16;
constexpr int kComplex = kComplex32 | kComplex64;
constexpr int kFloat8s = kHiFloat8 | kE4M3 | kE5M2 | kE8M0;
constexpr int kFloat4Pairs = kE2M1Pair | kE1M2Pair;
constexpr int k4Bit = kInt4 | kInt4Pair | kFloat4Pairs;

// The width of one value. Those of 4 bits lie two to a byte, the first in the low half.
constexpr uint32_t bits_of(Type type) {
  if (type & k4Bit) return 4;
  if (type & (k8Bit | kBool | kFloat8s)) return 8;
  if (type & (kInt16 | kUint16 | kHalf | kBFloat16)) return 16;
  if (type & (k64Bit | kDouble | kComplex64)) return 64;
  return type == kOther ? 0 : 32;
}

template <class T>
inline constexpr Type kTypeOf = kOther;
#define PYACL_TYPE(name, bit, T, text) \
  template <>                          \
  inline constexpr Type kTypeOf<T> = k##name;
PYACL_ELEMENT_TYPES(PYACL_TYPE)
#undef PYACL_TYPE

template <class T>
constexpr Type type_of() {
  // char and long long are types of their own.
  if constexpr (std::is_integral_v<T> && kTypeOf<std::remove_cv_t<T>> == kOther) {
    return Type((std::is_signed_v<T> ? kInt8 : kUint8) << __builtin_ctz(sizeof(T)));
  } else {
    return kTypeOf<std::remove_cv_t<T>>;
  }
}

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
  CAST_EVEN,  // These two are for Simt::Cast alone.
  CAST_ZERO,
  UNKNOWN = 0xff,
};

// The element type of a tensor of T. It differs only for a TensorTrait.
template <class T>
struct Primitive {
  using Type = T;
};

// Keeps a scalar parameter out of template deduction, so that it converts to the element type.
template <class T>
using Scalar = typename Primitive<T>::Type;

}  // namespace pyacl::simd
