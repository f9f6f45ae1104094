// What an .aicpu file gets when the host compiler builds it, with either toolkit.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "pyacl/half.h"

#define __global__
#define __aicpu__
#define __aicore__
#define __host__
#define __host_aicore__
#define __gm__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ inline
#define GM_ADDR uint8_t*

namespace pyacl_host {

struct FailedAssertion {};

template <class T>
T printable(T value) {
  return value;
}
inline double printable(half value) { return static_cast<float>(value); }
inline double printable(bfloat16_t value) { return static_cast<float>(value); }

template <class... Values>
int printf(const char* format, Values... values) {
  // The last argument only keeps compilers from warning of a format without any.
  const int printed = fprintf(stdout, format, printable(values)..., 0);
  fflush(stdout);
  return printed;
}

template <class Condition, class... Message>
void require(const char* text, const char* file, int line, const Condition& condition,
             Message... message) {
  if (static_cast<bool>(condition)) return;
  if constexpr (sizeof...(message) > 0) pyacl_host::printf(message...);
  fprintf(stderr, "%s:%d: assert(%s) failed\n", file, line, text);
  throw FailedAssertion{};
}

// What a kernel's parameter points to, or Untyped if that is no struct.
struct Untyped {};
template <class Result, class T>
std::conditional_t<std::is_class_v<T>, std::remove_cv_t<T>, Untyped> argument_of(Result (*)(T*));

// A failed assert, or an exception, fails the kernel and not the process.
template <class Result, class T>
int32_t run(Result (*kernel)(T*), void* arguments) noexcept {
  try {
    return static_cast<int32_t>(kernel(static_cast<T*>(arguments)));
  } catch (...) {
    return -1;
  }
}

}  // namespace pyacl_host

#undef assert
#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#else
#define assert(...) ::pyacl_host::require(#__VA_ARGS__, __FILE__, __LINE__, __VA_ARGS__)
#endif
#define ascendc_assert(...) assert(__VA_ARGS__)

namespace AscendC {

using pyacl_host::printf;

template <class... Values>
int PRINTF(const char* format, Values... values) {
  return pyacl_host::printf(format, values...);
}

inline void DataStoreBarrier() {}

}  // namespace AscendC
