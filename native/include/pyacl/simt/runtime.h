// The library's side of SIMT maths and conversions. All but the last part works on the host too.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simd/types.h"
#include "pyacl/simt/short_vectors.h"

namespace pyacl::simt {

using simd::RoundMode;

// What the C library lacks, or defines in another way.
[[gnu::const]] float sinpi(float x);
[[gnu::const]] float cospi(float x);
[[gnu::const]] float tanpi(float x);
[[gnu::const]] float erfinv(float x);
[[gnu::const]] float erfcinv(float x);
[[gnu::const]] float erfcx(float x);
[[gnu::const]] float normcdf(float x);
[[gnu::const]] float normcdfinv(float x);
[[gnu::const]] float bessel_i(int order, float x);  // Of order 0 or 1.
[[gnu::const]] uint64_t reverse_bits(uint64_t bits);
[[gnu::const]] uint32_t permute_bytes(uint32_t low, uint32_t high, uint32_t selectors);
// Rounded to odd, so that rounding it again to 16 bits is correct.
[[gnu::const]] double fused_multiply_add(float a, float b, float c);

// Division, roots and exponentials take a subnormal for zero.
inline float flushed(float x) { return __builtin_fabsf(x) < 0x1p-126f ? x * 0 : x; }

// A NaN operand is left out, and -0 is below 0.
inline float maximum(float a, float b) {
  return a != a || b > a || (b == a && __builtin_signbit(a)) ? b : a;
}
inline float minimum(float a, float b) { return -maximum(-a, -b); }

// One value, rounded once. Between equal types it rounds to a whole number. Whether a float
// saturates is up to the control register, which may leave it to `asks_to_saturate`.
void rounded(simd::Type to, void* dst, simd::Type from, const void* src, RoundMode mode,
             bool asks_to_saturate);

template <class T>
bool is_finite(T value) {
  return __builtin_isfinite(float(value));
}

template <class To, class From>
To rounded(From value, RoundMode mode, bool asks_to_saturate = false) {
  To result{};
  if constexpr (std::is_same_v<From, float> && sizeof(To) == 2) {
    if (mode == RoundMode::CAST_RINT && is_finite(result = value)) return result;
  }
  rounded(simd::type_of<To>(), &result, simd::type_of<From>(), &value, mode, asks_to_saturate);
  return result;
}

template <class To, class From>
Vector<To, 2> rounded(Vector<From, 2> pair, RoundMode mode, bool asks_to_saturate = false) {
  return {rounded<To>(pair.x, mode, asks_to_saturate), rounded<To>(pair.y, mode, asks_to_saturate)};
}

// A half or bfloat16_t result, saturated if the control register says so.
template <class T>
T saturated(T result) {
  return is_finite(result) ? result : rounded<T>(result, RoundMode::CAST_RINT);
}

// For a running kernel.

enum class AddressSpace : uint8_t { kNone, kGm, kUb, kStack };
AddressSpace space_of(const volatile void* address);
// The pointer whose address within the space is 0.
uintptr_t origin_of(AddressSpace space);
void require_gm(const volatile void* address, const char* api);

}  // namespace pyacl::simt
