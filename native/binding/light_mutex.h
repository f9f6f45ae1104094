// A mutex whose usual case is one inlined instruction. A launch takes the state mutex several
// times.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>

namespace pg {

class LightMutex {
 public:
  void lock() {
    if (!try_lock()) wait();
  }

  bool try_lock() {
    int expected = kFree;
    return state_.compare_exchange_strong(expected, kHeld, std::memory_order_acquire);
  }

  void unlock() {
    if (state_.exchange(kFree, std::memory_order_release) == kAwaited) futex(FUTEX_WAKE_PRIVATE, 1);
  }

 private:
  enum { kFree, kHeld, kAwaited };

  [[gnu::cold]] void wait() {
    while (state_.exchange(kAwaited, std::memory_order_acquire) != kFree) {
      futex(FUTEX_WAIT_PRIVATE, kAwaited);
    }
  }

  void futex(int operation, int value) { syscall(SYS_futex, &state_, operation, value, nullptr); }

  std::atomic<int> state_{kFree};
};

}  // namespace pg
