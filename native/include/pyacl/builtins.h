// The built-in variables, and the loop over the threads of a block.
#pragma once

#include "pyacl/dim3.h"
#include "pyacl/kernel_runtime.h"

namespace cce {
using ::dim3;
}

namespace pyacl {

// Variables and not macros, so that programs can use the names for their own.
namespace builtins {
extern PYACL_PER_CORE int64_t block_idx, block_num;
extern PYACL_PER_CORE dim3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int32_t warpSize = 32;
}  // namespace builtins

constexpr uint32_t kDefaultLaunchBound = 1024;
constexpr uint32_t kMostThreads = 2048;

template <int64_t Threads>
constexpr uint32_t launch_bound() {
  static_assert(Threads >= 1 && Threads <= kMostThreads, "__launch_bounds__ must be 1 to 2048");
  return Threads;
}

struct Threads {
  uint32_t next, end;  // Those that start in a row: a warp, or all.
  uint32_t count;      // 0 outside SIMT code.
};
extern PYACL_PER_CORE Threads simt_threads;

// Returns whether there was another.
bool start_next_warp();

constexpr dim3 position_in(dim3 shape, uint32_t index) {
  if (index < shape.x) return {index, 0, 0};
  return {index % shape.x, index / shape.x % shape.y, index / shape.x / shape.y};
}

constexpr uint32_t index_in(dim3 shape, dim3 position) {
  return (position.z * shape.y + position.y) * shape.x + position.x;
}

// Runs device code, which is a lambda that holds its arguments.
using Entry = void (*)(const void* closure);

// If a thread has to wait, the runtime puts it aside and calls this again for the remaining ones.
template <class Body>
void thread_loop(const void* closure) {
  if constexpr (kHasLongPadding) tell_observers(Note::kLongPadding);
  const Body body = *static_cast<const Body*>(closure);
  while (simt_threads.next < simt_threads.end || start_next_warp()) {
    builtins::threadIdx = position_in(builtins::blockDim, simt_threads.next++);
    // A fault reads threadIdx, so the store must happen. A full fence would slow short threads.
    __asm__ volatile("" : : "m"(builtins::threadIdx));
    Body own_arguments = body;
    own_arguments();
  }
}

}  // namespace pyacl
