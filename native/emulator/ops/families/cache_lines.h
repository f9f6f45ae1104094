// What each instruction set has for moving cache lines, and how a loop is compiled for each.
#pragma once

#include <cstdint>
#include <cstring>

#include "device/settings.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace emu {

constexpr int64_t kLineBytes = 64;

// Takes the address as a number, since it may come from an index that is not yet checked.
template <class T>
void prefetch(const T* base, int64_t elements) {
  const auto address = reinterpret_cast<uintptr_t>(base) + uintptr_t(elements) * sizeof(T);
  __builtin_prefetch(reinterpret_cast<const void*>(address));
  asm volatile("");  // GCC drops the calls of a function that does nothing but prefetch.
}

template <class T>
void prefetch_run(const T* base, int64_t first, int64_t count) {
  constexpr int64_t step = kLineBytes / sizeof(T);
  for (int64_t i = 0; i < count; i += step) prefetch(base, uint64_t(first) + i);
}

// In each of these, `stream` writes one aligned line past the cache, which saves reading it first.
// `run` is a kernel compiled for the instruction set, with all that it calls inlined.
struct BaselineCpu {
  static void stream(void* to, const void* from) {
#ifdef __x86_64__
    for (int i = 0; i < 4; ++i) {
      _mm_stream_si128(static_cast<__m128i*>(to) + i,
                       _mm_loadu_si128(static_cast<const __m128i*>(from) + i));
    }
#else
    std::memmove(to, from, kLineBytes);
#endif
  }

  template <auto kKernel, class... Arguments>
  [[gnu::flatten]] static bool run(Arguments... arguments) {
    return kKernel(arguments...);
  }
};

#if defined(__x86_64__)
struct Avx2Cpu {
  [[gnu::target("avx2")]] static void stream(void* to, const void* from) {
    for (int i = 0; i < 2; ++i) {
      _mm256_stream_si256(static_cast<__m256i*>(to) + i,
                          _mm256_loadu_si256(static_cast<const __m256i*>(from) + i));
    }
  }

  template <auto kKernel, class... Arguments>
  [[gnu::target("avx2"), gnu::flatten]] static bool run(Arguments... arguments) {
    return kKernel(arguments...);
  }
};

struct Avx512Cpu {
  [[gnu::target("avx512f")]] static void stream(void* to, const void* from) {
    _mm512_stream_si512(static_cast<__m512i*>(to), _mm512_loadu_si512(from));
  }

  template <auto kKernel, class... Arguments>
  [[gnu::target("avx512f"), gnu::flatten]] static bool run(Arguments... arguments) {
    return kKernel(arguments...);
  }
};
#elif defined(__aarch64__)
// The compiler already vectorises the baseline with NEON, but never writes past the cache.
struct NeonCpu : BaselineCpu {
  static void stream(void* to, const void* from) {
    // arm_neon.h has a float16_t of its own.
    using Register = char __attribute__((vector_size(16), aligned(1), may_alias));
    const auto* source = static_cast<const Register*>(from);
    for (int i = 0; i < 2; ++i) {
      asm("stnp %q1, %q2, %0"
          : "=Q"(static_cast<char (*)[32]>(to)[i])
          : "w"(source[2 * i]), "w"(source[2 * i + 1]));
    }
  }
};
#endif

// Call after streaming. On x86-64, not even a lock's release need order such stores.
inline void end_streaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

// Calls `choose` with the struct of an instruction set.
template <class Choose>
auto for_cpu([[maybe_unused]] Simd simd, Choose choose) {
#if defined(__x86_64__)
  if (simd == Simd::kAvx512) return choose(Avx512Cpu{});
  if (simd == Simd::kAvx2) return choose(Avx2Cpu{});
#elif defined(__aarch64__)
  if (simd == Simd::kNeon) return choose(NeonCpu{});
#endif
  return choose(BaselineCpu{});
}

}  // namespace emu
