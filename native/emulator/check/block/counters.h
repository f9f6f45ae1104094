// Whether a block has looked at an atomic counter. Only so can it learn that it is the last.
// This goes by the program and not by the values, which depend on timing.
#pragma once

#include <utility>

#include "check/code.h"

namespace emu::check {

class Counters {
 public:
  void drop_next_result() { ++results_to_drop_; }
  bool drops_next_result() const { return results_to_drop_; }
  bool has_result() const { return has_result_; }
  void count_with_next_atomic() { is_counting_ = true; }

  void on_atomic(const void* address, bool is_in_gm) {
    const bool counts = std::exchange(is_counting_, false);
    if (is_in_gm) {
      counts_blocks_ = counts && address != counter_;
      counter_ = address;
    }
    has_result_ |= is_in_gm && !results_to_drop_;
    if (results_to_drop_) --results_to_drop_;
  }

  void on_load(const void* address, const Line* line) {
    if (address == counter_) polled_at_ = line;
  }

  // A sum is none: no value of it says that it is complete.
  bool is_count_of_blocks(const void* address) const {
    return address == counter_ && counts_blocks_;
  }

  // The load in `*counter /= n` is no poll.
  bool was_seen_before(const Line* store) const {
    return has_result_ || (polled_at_ && polled_at_ != store);
  }

 private:
  uint32_t results_to_drop_ = 0;
  bool has_result_ = false;
  bool is_counting_ = false;
  bool counts_blocks_ = false;
  const void* counter_ = nullptr;
  const Line* polled_at_ = nullptr;
};

}  // namespace emu::check
