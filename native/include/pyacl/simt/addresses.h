// Loads and stores with a cache hint, and the functions on address spaces.
#pragma once

#include "pyacl/simt/runtime.h"

namespace pyacl::simt {

// Every access here goes straight to memory, so a hint only keeps the compiler from merging them.
inline void hint_at(const volatile void* address, const char* api) {
  if (running_block && !running_block->plain_gm.holds(address, 1)) require_gm(address, api);
  __asm__ volatile("" : : : "memory");
}

template <class T>
inline constexpr bool kTakesHint =
    (std::is_integral_v<T> && !std::is_same_v<T, bool>) || std::is_same_v<T, float> ||
    std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;
template <class T, int kLanes>
inline constexpr bool kTakesHint<Vector<T, kLanes>> = kTakesHint<T> && kLanes != 3;

template <class T>
T* hinted(T* address, const char* api) {
  static_assert(kTakesHint<std::remove_cv_t<T>>,
                "a load or store with a cache hint takes integers, float, half, bfloat16_t, and "
                "their short vectors of 2 or 4");
  hint_at(address, api);
  return address;
}

template <class Never>
constexpr void require_pure_simt() {
#ifndef PYACL_PURE_SIMT
  static_assert(sizeof(Never*) == 0,
                "the functions on address spaces need --enable-simt. In a vector function, "
                "__gm__ or __ubuf__ says where a pointer leads");
#endif
}

}  // namespace pyacl::simt

#define PYACL_HINTS(load, store)                    \
  template <class T>                                \
  std::remove_cv_t<T> load(T* address) {            \
    return *pyacl::simt::hinted(address, #load);    \
  }                                                 \
  template <class T>                                \
  void store(T* address, std::remove_cv_t<T> val) { \
    *pyacl::simt::hinted(address, #store) = val;    \
  }
PYACL_HINTS(asc_ldcg, asc_stcg)
PYACL_HINTS(asc_ldca, asc_stwt)
#undef PYACL_HINTS

// Templates, so that the C API's functions of these names win.
template <class = void>
void asc_dcci_single(const volatile void* dst) {
  pyacl::simt::hint_at(dst, "asc_dcci_single");
}
template <class = void>
void asc_dcci_entire(const volatile void* dst) {
  pyacl::simt::hint_at(dst, "asc_dcci_entire");
}
template <class = void>
void asc_nop() {}

#define PYACL_SPACE(predicate, name, space)                                             \
  template <class Never = void>                                                         \
  unsigned predicate(const void* ptr) {                                                 \
    pyacl::simt::require_pure_simt<Never>();                                            \
    return pyacl::simt::space_of(ptr) == pyacl::simt::AddressSpace::space;              \
  }                                                                                     \
  template <class Never = void>                                                         \
  size_t __cvta_generic_to_##name(const void* ptr) {                                    \
    pyacl::simt::require_pure_simt<Never>();                                            \
    return uintptr_t(ptr) - pyacl::simt::origin_of(pyacl::simt::AddressSpace::space);   \
  }                                                                                     \
  template <class Never = void>                                                         \
  void* __cvta_##name##_to_generic(size_t rawbits) {                                    \
    pyacl::simt::require_pure_simt<Never>();                                            \
    return (void*)(rawbits + pyacl::simt::origin_of(pyacl::simt::AddressSpace::space)); \
  }
PYACL_SPACE(__isGlobal, global, kGm)
PYACL_SPACE(__isUbuf, ubuf, kUb)
PYACL_SPACE(__isLocal, local, kStack)
#undef PYACL_SPACE
