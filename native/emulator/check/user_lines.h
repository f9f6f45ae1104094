// How an observer finds the user's line, through the frames of an instrumented build.
#pragma once

#include <pthread.h>

#include "check/run.h"

namespace emu::check {

// Both CPUs keep these two words where a frame pointer points.
struct Frame {
  static constexpr ptrdiff_t kLargest = 1 << 20;

  const Frame* caller() const {
    const ptrdiff_t step = number_of(outer) - number_of(this);
    return step > 0 && step < kLargest && step % 8 == 0 ? outer : nullptr;
  }
  // AArch64 may sign it, in the bits that no address has.
  const void* return_address() const { return reinterpret_cast<const void*>(link << 16 >> 16); }

  const Frame* outer;
  uintptr_t link;
};

class UserLines {
 public:
  static constexpr int kMostFrames = 24;

  // Modules may come and go between launches.
  void forget_unless_for(uint64_t launch) {
    if (std::exchange(launch_, launch) != launch || !launch) known_ = {};
  }

  // Null if the call is not in the user's code.
  const Line* of(const void* return_address) {
    // Looking one up is slow, so calls that collide must not evict each other.
    Known* known = &known_[number_of(return_address) * 0x9e3779b97f4a7c15 >> 55];
    for (const Known* last = known + kSpare; known != last; ++known) {
      if (known->return_address == return_address) return known->line;
      if (!known->return_address) break;
    }
    if (known->return_address != return_address) {
      const Shield shield;
      *known = {return_address, line_of_call(return_address)};
    }
    return known->line;
  }

  const Line* innermost(const void* first) {
    const auto* frame = static_cast<const Frame*>(first);
    for (int depth = 0; frame && depth < kMostFrames; ++depth, frame = frame->caller()) {
      if (const Line* line = of(frame->return_address())) return line;
    }
    return nullptr;
  }

 private:
  static constexpr size_t kSpare = 8;

  struct Known {
    const void* return_address;
    const Line* line;
  };

  uint64_t launch_ = 0;
  std::array<Known, 512 + kSpare> known_{};
};

// That of the calling thread, with its thread-local variables.
inline pyacl::Range own_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) throw std::bad_alloc();
  void* start = nullptr;
  size_t bytes = 0;
  pthread_attr_getstack(&attributes, &start, &bytes);
  pthread_attr_destroy(&attributes);
  return {start, bytes};
}

}  // namespace emu::check
