// Waits poll and come back regularly, so that Ctrl-C works and no ACL wait ever times out.
#pragma once

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>

#include "acl.h"

namespace pg {

using Clock = std::chrono::steady_clock;

constexpr double kSliceSeconds = 0.05;

// How many no_host_wait blocks this thread is in.
inline thread_local int wait_bans = 0;

// `what` names a call that waits for the device.
inline void require_no_ban_on_waits(const char* what) {
  if (wait_bans == 0) return;
  throw Failure{
      ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
      {},
      {},
      std::string(what) +
          " would make this thread wait for the device, inside no_host_wait(). Keep the values on "
          "the device, copy them to pinned memory on a stream, or move the call out of the block"};
}

inline Clock::time_point slice_end(double seconds = kSliceSeconds) {
  const std::chrono::duration<double> slice(std::clamp(seconds, 0.0, kSliceSeconds));
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(slice);
}

// Thread sanitizers do not know the waits on the steady clock.
inline std::chrono::system_clock::time_point on_system_clock(Clock::time_point deadline) {
  const auto now = Clock::now();
  return std::chrono::system_clock::now() + (std::max(deadline, now) - now);
}

// The lock is not held if the deadline came first.
inline std::unique_lock<std::timed_mutex> lock_by(std::timed_mutex& mutex,
                                                  Clock::time_point deadline) {
  std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock) (void)lock.try_lock_until(on_system_clock(deadline));
  return lock;
}

template <class Condition>
bool poll_until(Clock::time_point deadline, Condition&& done) {
  using namespace std::chrono_literals;
  if (done()) return true;
  const auto start = Clock::now();
  for (auto asked = start; !done(); asked = Clock::now()) {
    const auto now = Clock::now();
    if (now >= deadline) return false;
    // Short waits spin. So do those in which the query itself takes its time.
    if (now - start < 200us || now - asked > 100us) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<Clock::duration>((now - start) / 16, 1ms));
    }
  }
  return true;
}

}  // namespace pg
