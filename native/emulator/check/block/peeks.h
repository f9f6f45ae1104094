// Loads that only decide about an atomic, as in `if (v > *max) asc_atomic_max(max, v)`. They do not
// race with it. A pair of lines is known as such once a thread has run both on one address.
#pragma once

#include "check/run.h"

namespace emu::check {

class Peeks {
 public:
  // At a barrier, and when a block starts.
  void forget_loads() { ++round_; }
  void clear() {
    const Shield shield;
    pairs.clear();
  }

  void on_load(const void* address, const Actor& who) {
    if (!who.line) return;
    const size_t slot = who.line->number % kLines;
    lines_[slot] = who.line;
    loads_[who.thread & (kLanes - 1)][slot] = key(address, who);
  }

  void on_atomic(const void* address, const Actor& who) {
    const uint64_t *loads = loads_[who.thread & (kLanes - 1)], wanted = key(address, who);
    for (size_t slot = 0; slot < kLines; ++slot) {
      if (loads[slot] != wanted || pairs.count({lines_[slot], who.line})) continue;
      const Shield shield;
      pairs.emplace(lines_[slot], who.line);
    }
  }

  LinePairs pairs;  // The load, and the atomic.

 private:
  static constexpr size_t kLanes = 32, kLines = 64;

  uint64_t key(const void* address, const Actor& who) const {
    return number_of(address) + (round_ * 4096 + who.thread) * 0x9e3779b97f4a7c15;
  }

  uint64_t round_ = 1;
  // The latest load at each line. The lanes of a warp may take turns between the two.
  uint64_t loads_[kLanes][kLines] = {};
  const Line* lines_[kLines] = {};
};

}  // namespace emu::check
