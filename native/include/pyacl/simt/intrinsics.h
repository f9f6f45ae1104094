// The intrinsics on integers, and two on floats.
#pragma once

#include "pyacl/simt/runtime.h"

namespace pyacl::simt {

// The unsigned type of 32 or 64 bits that an argument is passed as.
template <class T>
using Bits = std::make_unsigned_t<decltype(+T())>;

}  // namespace pyacl::simt

template <class T>
constexpr int __popc(T x) {
  return __builtin_popcountll(pyacl::simt::Bits<T>(x));
}

template <class T>
constexpr int __clz(T x) {
  const uint64_t wide = pyacl::simt::Bits<T>(x);
  return (wide ? __builtin_clzll(wide) : 64) - (64 - 8 * sizeof(+x));
}

template <class T>
constexpr int __ffs(T x) {
  return __builtin_ffsll(static_cast<long long>(x));
}

template <class T>
pyacl::simt::Bits<T> __brev(T x) {
  return pyacl::simt::reverse_bits(pyacl::simt::Bits<T>(x)) >> (64 - 8 * sizeof(+x));
}

inline unsigned __byte_perm(unsigned x, unsigned y, unsigned s) {
  return pyacl::simt::permute_bytes(x, y, s);
}

inline int __mulhi(int x, int y) { return int64_t{x} * y >> 32; }
inline unsigned __umulhi(unsigned x, unsigned y) { return uint64_t{x} * y >> 32; }
inline long long __mul64hi(long long x, long long y) { return __int128_t{x} * y >> 64; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return __uint128_t{x} * y >> 64;
}
inline long long __mul_i32toi64(int x, int y) { return int64_t{x} * y; }
inline unsigned long long __mul_i32toi64(unsigned x, unsigned y) { return uint64_t{x} * y; }
inline int __mul24(int x, int y) {
  return int(int64_t{int(unsigned(x) << 8) >> 8} * (int(unsigned(y) << 8) >> 8));
}
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }

inline unsigned __sad(int x, int y, unsigned z) {
  return (x < y ? unsigned(y) - x : unsigned(x) - y) + z;
}
inline unsigned __usad(unsigned x, unsigned y, unsigned z) { return (x < y ? y - x : x - y) + z; }

inline int __hadd(int x, int y) { return (int64_t{x} + y) >> 1; }
inline int __rhadd(int x, int y) { return (int64_t{x} + y + 1) >> 1; }
inline unsigned __uhadd(unsigned x, unsigned y) { return (uint64_t{x} + y) >> 1; }
inline unsigned __urhadd(unsigned x, unsigned y) { return (uint64_t{x} + y + 1) >> 1; }

inline float __saturatef(float x) { return x >= 1 ? 1 : x > 0 ? x : 0; }
inline float __fdividef(float x, float y) {
  using pyacl::simt::flushed;
  return flushed(flushed(x) / flushed(y));
}
