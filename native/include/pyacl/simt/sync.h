// Barriers and fences of SIMT code, and the runtime's side of warp functions and atomics.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simt/vf_call.h"

namespace pyacl {

template <class T>
constexpr bool is_narrow_pair = std::is_same_v<T, half2> || std::is_same_v<T, bfloat16x2_t>;

void thread_barrier(const char* file, int line);

struct Warp {
  uint32_t active;  // One bit for each lane that takes part.
  uint32_t lane;    // The caller's.
  uint64_t values[builtins::warpSize];
  mutable uint64_t shared_result;  // What the first lane has worked out for all.

  bool is_first() const { return !(active & ((1u << lane) - 1)); }
  bool has(uint32_t other) const { return active >> other & 1; }
};

// Waits for the other active lanes. The result holds until the caller's next warp function.
const Warp& warp_exchange(uint64_t value);

// A barrier for a tile of several warps. Returns the values of its threads, by rank, which hold
// until the caller's next one.
const uint64_t* tile_exchange(uint32_t threads, uint64_t value, const char* file, int line);

// The lanes of a warp run in lockstep on a device, so a fence comes after the accesses of them all.
void fence_warp();

// The funnel for atomics, which may be in either space. Returns whether it is GM.
bool check_atomic(const volatile void* address, size_t bytes, const char* api);

}  // namespace pyacl

[[noreturn]] inline void __trap() { pyacl::fault("the kernel called __trap"); }

inline void asc_syncthreads(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  pyacl::thread_barrier(file, line);
}

inline void asc_threadfence() {
  pyacl::fence_warp();
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

// The threads of a block share one host thread.
inline void asc_threadfence_block() { pyacl::fence_warp(); }
