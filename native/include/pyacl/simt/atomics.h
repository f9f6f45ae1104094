// The atomics of SIMT code. Each returns the old value.
#pragma once

#include "pyacl/half.h"
#include "pyacl/simt/sync.h"

namespace pyacl {

// Keeps a parameter out of template argument deduction, so that asc_atomic_add(p, 1) compiles.
template <class T>
using Like = std::remove_cv_t<T>;

template <class T>
constexpr bool is_wide_integer = std::is_integral_v<T> && sizeof(T) >= 4;
template <class T>
constexpr bool is_wide_number = is_wide_integer<T> || std::is_same_v<T, float> || is_narrow_pair<T>;
template <class T>
constexpr bool is_narrow = std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;
template <class T>
constexpr bool is_simt_number = is_wide_number<T> || is_narrow<T>;

template <bool kIsMaximum, class T>
T extreme(T old, T value) {
  if constexpr (is_narrow_pair<T>) {
    return {extreme<kIsMaximum>(old.x, value.x), extreme<kIsMaximum>(old.y, value.y)};
  } else {
    return (kIsMaximum ? value > old : value < old) ? value : old;
  }
}

// A thread gets no reliable old value of a single half or bfloat16_t.
template <class T>
T as_returned(T old) {
  if constexpr (is_narrow<T>) {
    if (simt_threads.count) return T::from_bits(kUbPoison * 0x101);
  }
  return old;
}

template <class T, class Update>
T update_atomically(volatile T* address, const char* api, Update update) {
  if constexpr (kIsInstrumented && std::is_integral_v<T>) {
    if (update(T(0)) == 1 || update(T(2)) == 1) tell_observers(Note::kCounting);
  }
  const bool is_shared_by_cores = check_atomic(address, sizeof(T), api);
  T* const place = const_cast<T*>(address);
  T old;
  __atomic_load(place, &old, __ATOMIC_RELAXED);
  T updated = update(old);
  if (!is_shared_by_cores) {
    *place = updated;
    return as_returned(old);
  }
  while (
      !__atomic_compare_exchange(place, &old, &updated, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
    updated = update(old);
  }
  return as_returned(old);
}

}  // namespace pyacl

#define PYACL_ATOMIC(name, is_allowed, types, result)                                \
  template <class T>                                                                 \
  T name(volatile T* address, pyacl::Like<T> value) {                                \
    static_assert(is_allowed, #name " takes " types);                                \
    return pyacl::update_atomically(address, #name,                                  \
                                    [=]([[maybe_unused]] T old) { return result; }); \
  }
#define PYACL_ANY "32- and 64-bit integers, float, half, bfloat16_t, half2 and bfloat16x2_t"
#define PYACL_WIDE "32- and 64-bit integers, float, half2 and bfloat16x2_t"
#define PYACL_INTEGERS "32- and 64-bit integers"
PYACL_ATOMIC(asc_atomic_add, pyacl::is_simt_number<T>, PYACL_ANY, old + value)
PYACL_ATOMIC(asc_atomic_max, pyacl::is_simt_number<T>, PYACL_ANY, pyacl::extreme<true>(old, value))
PYACL_ATOMIC(asc_atomic_min, pyacl::is_simt_number<T>, PYACL_ANY, pyacl::extreme<false>(old, value))
PYACL_ATOMIC(asc_atomic_sub, pyacl::is_wide_number<T>, PYACL_WIDE, old - value)
PYACL_ATOMIC(asc_atomic_exch, pyacl::is_wide_number<T>, PYACL_WIDE, value)
PYACL_ATOMIC(asc_atomic_and, pyacl::is_wide_integer<T>, PYACL_INTEGERS, (old & value))
PYACL_ATOMIC(asc_atomic_or, pyacl::is_wide_integer<T>, PYACL_INTEGERS, old | value)
PYACL_ATOMIC(asc_atomic_xor, pyacl::is_wide_integer<T>, PYACL_INTEGERS, old ^ value)
PYACL_ATOMIC(asc_atomic_inc, pyacl::is_wide_integer<T>&& std::is_unsigned_v<T>,
             "uint32_t and uint64_t", old >= value ? 0 : old + 1)
PYACL_ATOMIC(asc_atomic_dec, pyacl::is_wide_integer<T>&& std::is_unsigned_v<T>,
             "uint32_t and uint64_t", old == 0 || old > value ? value : old - 1)

template <class T>
T asc_atomic_cas(volatile T* address, pyacl::Like<T> expected, pyacl::Like<T> value) {
  static_assert(pyacl::is_wide_number<T>, "asc_atomic_cas takes " PYACL_WIDE);
  return pyacl::update_atomically(address, "asc_atomic_cas", [=](T old) {
    return __builtin_memcmp(&old, &expected, sizeof old) == 0 ? value : old;
  });
}

#undef PYACL_ATOMIC
#undef PYACL_ANY
#undef PYACL_WIDE
#undef PYACL_INTEGERS
