// The scalar functions that the device compiler has built in.
// Each ends in an empty pack, so that any other function of its name wins: libc's or the user's.
#pragma once

#include "pyacl/half.h"

template <class A, class B, class... None, class Both = decltype(A() + B()),
          class = std::enable_if_t<sizeof...(None) == 0>>
constexpr Both min(A a, B b, None...) {
  return Both(b) < Both(a) || a != a ? Both(b) : Both(a);
}

template <class A, class B, class... None, class Both = decltype(A() + B()),
          class = std::enable_if_t<sizeof...(None) == 0>>
constexpr Both max(A a, B b, None...) {
  return Both(b) > Both(a) || a != a ? Both(b) : Both(a);
}

template <class T, class... None,
          class = std::enable_if_t<std::is_floating_point_v<T> && sizeof...(None) == 0>>
T sqrt(T x, None...) {
  return T(__builtin_sqrt(x));
}

template <class T, class... None,
          class = std::enable_if_t<std::is_signed_v<T> && sizeof...(None) == 0>>
constexpr auto abs(T x, None...) {
  return x <= 0 ? 0 - x : +x;
}

template <class... None, class = std::enable_if_t<sizeof...(None) == 0>>
constexpr int64_t clz(uint64_t x, None...) {
  return x ? __builtin_clzll(x) : 64;
}

template <class... None, class = std::enable_if_t<sizeof...(None) == 0>>
constexpr int64_t bcnt1(uint64_t x, None...) {
  return __builtin_popcountll(x);
}
