// A mutex whose usual case is one inlined instruction. A launch takes the state mutex several
// times.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <ctime>

namespace pg {

class LightMutex {
 public:
  void lock() {
    if (!try_lock()) wait();
  }

  bool try_lock() { return !is_held_.exchange(true, std::memory_order_acquire); }

  // Without a fence, which would cost as much as the lock, it may overlook a thread that has only
  // just come to wait. That one finds the mutex free as it goes to sleep, or at worst after a nap.
  void unlock() {
    is_held_.store(false, std::memory_order_release);
    if (is_awaited_.load(std::memory_order_relaxed)) wake();
  }

 private:
  [[gnu::cold]] void wait() {
    constexpr timespec kNap{0, 1'000'000};
    // Whoever is woken sets the flag again, for those who still sleep.
    for (is_awaited_ = true; !try_lock(); is_awaited_ = true) futex(FUTEX_WAIT_PRIVATE, &kNap);
  }

  [[gnu::cold]] void wake() {
    if (is_awaited_.exchange(false)) futex(FUTEX_WAKE_PRIVATE, nullptr);
  }

  void futex(int operation, const timespec* timeout) { syscall(SYS_futex, &is_held_, operation, 1, timeout); }

  std::atomic<int> is_held_{false};
  std::atomic<bool> is_awaited_{false};
};

}  // namespace pg
