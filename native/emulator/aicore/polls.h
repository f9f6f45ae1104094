// Notices that a block reads the same GM again and again, and lets the other blocks run.
#pragma once

#include <chrono>
#include <cstdint>

namespace emu {

// A wrong guess costs a little time, and changes no result.
class Polls {
 public:
  void note_read(const void* address) {
    if (address == watched_) {
      patience_ = kLongestLoop;
      if (++repeats_ % kRepeatsToYield == 0) yield(true);
    } else if (--patience_ <= 0) {
      watched_ = address;
      patience_ = kLongestLoop;
    }
  }
  // A block that sends results out is not waiting.
  void note_progress() {
    repeats_ = 0;
    last_wait_ = {};
  }
  void yield(bool is_waiting);

 private:
  static constexpr int kLongestLoop = 128;  // In reads: a flag of each core, read in two steps.
  static constexpr uint32_t kRepeatsToYield = 64;

  const void* watched_ = nullptr;
  int patience_ = 0;
  uint32_t repeats_ = 0;
  std::chrono::steady_clock::time_point first_wait_{}, last_wait_{};  // Of an unbroken series.
};

}  // namespace emu
