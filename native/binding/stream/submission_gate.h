// Keeps other threads from refilling a stream that a waiter has to see idle.
#pragma once

#include <atomic>
#include <cmath>

#include "stream/waiting.h"

namespace pg {

class SubmissionGate {
 public:
  // The waiter calls this in each slice. It opens again if the waiter stays away.
  void close() {
    const double time = now();
    if (!is_wanted(time)) since_ = time;
    waiter_ = std::this_thread::get_id();
    renewed_ = time;
  }

  void open() { renewed_ = 0; }

  // The stream may be waiting for a thread that is held off, so there is a gap after 1, 2, 4, ...
  // seconds. One of the stretches between them is long enough to empty the queue.
  bool is_closed() const {
    // Host tiling asks for room before each slice of its wait, and must not shut itself out.
    if (renewed_ == 0 || waiter_ == std::this_thread::get_id()) return false;
    const double time = now(), age = time - since_;
    const bool is_gap = age >= 1 && age - std::exp2(std::floor(std::log2(age))) < kSliceSeconds;
    return is_wanted(time) && !is_gap;
  }

 private:
  static double now() {
    return std::chrono::duration<double>(Clock::now().time_since_epoch()).count();
  }
  bool is_wanted(double time) const { return time - renewed_ < 10 * kSliceSeconds; }

  std::atomic<double> since_{0}, renewed_{0};
  std::atomic<std::thread::id> waiter_{};
};

}  // namespace pg
