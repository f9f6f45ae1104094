// The locks in GM that a block holds. Accesses of two blocks under one lock do not race.
//
// A thread takes a lock by a compare-and-swap, an exchange, setting a bit, or by polling for its
// ticket, and gives it back by writing it. What no block ever gives back was no lock. Who really
// got a lock first depends on timing, and so plays no part.
#pragma once

#include "check/run.h"

namespace emu::check {

class Locks {
 public:
  void clear() {
    if (std::exchange(is_used_, false)) std::fill(std::begin(held_), std::end(held_), Held{});
    latest_ = 0;
    const Shield shield;
    released.clear();
  }

  // One thread may take a lock for its whole block.
  uint32_t held_by(int thread) const {
    return is_used_ && held_[thread + 1].lock ? held_[thread + 1].lock : latest_;
  }

  void on_swap(const void* address, int thread) { take(address, thread, true); }
  // Only the first read of a polling loop is its condition.
  void on_polling_loop(int thread) { poller_ = thread; }
  void on_read(const void* address, int thread) {
    if (std::exchange(poller_, kNoPoller) != thread || held_[thread + 1].by_swap) return;
    take(address, thread, false);
  }

  void on_write(const void* address, int thread) {
    if (!is_used_ || name_of(address) != held_by(thread)) return;
    const Shield shield;
    released.insert(name_of(address));
    latest_ = held_[thread + 1].outer;
    held_[thread + 1] = {latest_, 0, false};
  }

  std::set<uint32_t> released;

 private:
  static constexpr int kNoPoller = kNobody - 1;

  struct Held {
    uint32_t lock;
    uint32_t outer;  // Counts again once `lock` is given back.
    bool by_swap;
  };

  static uint32_t name_of(const void* address) { return number_of(address) >> 2 | 1u << 31; }
  void take(const void* address, int thread, bool by_swap) {
    is_used_ = true;
    Held& held = held_[thread + 1];
    latest_ = name_of(address);
    const uint32_t before = held.by_swap ? held.lock : 0;
    held = {latest_, held.lock == latest_ ? held.outer : before, by_swap};
  }

  bool is_used_ = false;
  int poller_ = kNoPoller;
  uint32_t latest_ = 0;
  Held held_[1 + pyacl::kMostThreads] = {};  // Scalar code comes first.
};

}  // namespace emu::check
