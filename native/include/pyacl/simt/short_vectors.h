// half2, float4 and the other short vectors, which are built into the device compiler.
#pragma once

#include "pyacl/half.h"
#include "pyacl/storage_types.h"

namespace pyacl::simt {

template <class T, int kLanes>
struct Vector;

template <class T>
struct alignas(2 * sizeof(T)) Vector<T, 2> {
  T x, y;
};
template <class T>
struct Vector<T, 3> {
  T x, y, z;
};
template <class T>
struct alignas(4 * sizeof(T)) Vector<T, 4> {
  T x, y, z, w;
};

template <class T, int kLanes, class Function>
constexpr Vector<T, kLanes> by_lane(Vector<T, kLanes> a, Vector<T, kLanes> b, Function function) {
  a.x = T(function(a.x, b.x));
  a.y = T(function(a.y, b.y));
  if constexpr (kLanes > 2) a.z = T(function(a.z, b.z));
  if constexpr (kLanes > 3) a.w = T(function(a.w, b.w));
  return a;
}

// A scalar operand is converted to the element type, and stands for each lane.
#define PYACL_OPERATOR(op)                                                            \
  template <class T, int kLanes>                                                      \
  constexpr auto operator op(Vector<T, kLanes> a, Vector<T, kLanes> b) {              \
    return by_lane(a, b, [](T left, T right) { return left op right; });              \
  }                                                                                   \
  template <class T, int kLanes>                                                      \
  constexpr auto operator op(Vector<T, kLanes> a, std::remove_cv_t<T> b) {            \
    return by_lane(a, a, [b](T left, T) { return left op b; });                       \
  }                                                                                   \
  template <class T, int kLanes>                                                      \
  constexpr auto operator op(std::remove_cv_t<T> a, Vector<T, kLanes> b) {            \
    return by_lane(b, b, [a](T, T right) { return a op right; });                     \
  }                                                                                   \
  template <class T, int kLanes, class Other>                                         \
  constexpr Vector<T, kLanes>& operator op## = (Vector<T, kLanes> & a, Other other) { \
    return a = a op other;                                                            \
  }
PYACL_OPERATOR(+)
PYACL_OPERATOR(-)
PYACL_OPERATOR(*)
PYACL_OPERATOR(/)
#undef PYACL_OPERATOR

template <class T, int kLanes>
constexpr auto operator-(Vector<T, kLanes> a) {
  return by_lane(a, a, [](T lane, T) { return -lane; });
}

}  // namespace pyacl::simt

#define PYACL_SHORT_VECTORS(EACH)     \
  EACH(char, signed char)             \
  EACH(uchar, unsigned char)          \
  EACH(short, short)                  \
  EACH(ushort, unsigned short)        \
  EACH(int, int)                      \
  EACH(uint, unsigned)                \
  EACH(long, long)                    \
  EACH(ulong, unsigned long)          \
  EACH(longlong, long long)           \
  EACH(ulonglong, unsigned long long) \
  EACH(float, float)

#define PYACL_NAMES(name, T)                 \
  using name##2 = pyacl::simt::Vector<T, 2>; \
  using name##3 = pyacl::simt::Vector<T, 3>; \
  using name##4 = pyacl::simt::Vector<T, 4>;
PYACL_SHORT_VECTORS(PYACL_NAMES)
#undef PYACL_NAMES

using half2 = pyacl::simt::Vector<half, 2>;
using bfloat16x2_t = pyacl::simt::Vector<bfloat16_t, 2>;
using hifloat8x2_t = pyacl::simt::Vector<hifloat8_t, 2>;
using float8_e4m3x2_t = pyacl::simt::Vector<fp8_e4m3fn_t, 2>;
using float8_e5m2x2_t = pyacl::simt::Vector<fp8_e5m2_t, 2>;
