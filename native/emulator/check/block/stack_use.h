// How much of its stack a SIMT thread needs for arrays: those that it declares, and those in
// structs, which show by its stores. Plain variables do not count, as a device keeps them in
// registers.
#pragma once

#include <algorithm>
#include <vector>

#include "check/region.h"

namespace emu::check {

class StackUse {
 public:
  explicit StackUse(pyacl::Range stack) : stack_(stack), written_(stack.bytes / kWord) {}

  bool holds(const void* address, size_t bytes) const { return stack_.holds(address, bytes); }

  // Returns the length of the run of written bytes that the store has made longer, or else 0.
  size_t store(const void* address, size_t bytes) {
    const size_t offset = number_of(address) - number_of(stack_.start);
    const auto first = written_.begin() + offset / kWord;
    const auto end = written_.begin() + (offset + bytes + kWord - 1) / kWord;
    if (std::find(first, end, 0) == end) return 0;
    std::fill(first, end, 1);
    lowest_ = std::min(lowest_, offset / kWord);
    const auto below = std::find(std::make_reverse_iterator(first), written_.rend(), 0).base();
    return (std::find(end, written_.end(), 0) - below) * kWord;
  }

  // Returns the bytes of all that are alive.
  size_t declare(int64_t change) { return declared_ += change; }

  void clear() {
    declared_ = 0;
    has_overflowed = false;
    std::fill(written_.begin() + lowest_, written_.end(), 0);
    lowest_ = written_.size();
  }

  bool has_overflowed = false;

 private:
  static constexpr size_t kWord = 4;

  const pyacl::Range stack_;
  std::vector<uint8_t> written_;
  size_t declared_ = 0;
  size_t lowest_ = written_.size();
};

}  // namespace emu::check
