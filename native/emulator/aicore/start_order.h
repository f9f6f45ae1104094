// The order in which blocks and warps start. A device promises none, so it is shuffled.
#pragma once

#include <cstdint>
#include <numeric>
#include <utility>

namespace emu {

class StartOrder {
 public:
  static constexpr uint32_t kMost = 256;

  // A seed of 0 keeps the order. `key` tells the orders of one seed apart.
  void shuffle(uint32_t count, uint64_t seed, uint64_t key) {
    std::iota(items_, items_ + count, 0);
    if (!seed || count < 2) return;
    // Not std::shuffle, whose result depends on the standard library.
    uint64_t state = (seed * 0x9e3779b97f4a7c15 + key) * 0xbf58476d1ce4e5b9;
    for (uint32_t left = count; left > 1; --left) {
      state = (state ^ state >> 31) * 0x94d049bb133111eb + 1;
      std::swap(items_[left - 1], items_[(state >> 32) * left >> 32]);
    }
    // Number 0 often prepares for the others, or sums up. Either should fail without a barrier.
    if (key % 2) return;
    if (items_[0] == 0) std::swap(items_[0], items_[1]);
    if (count > 2 && items_[count - 1] == 0) std::swap(items_[count - 1], items_[count - 2]);
  }

  uint32_t operator[](uint32_t turn) const { return items_[turn]; }

 private:
  uint8_t items_[kMost];
};

}  // namespace emu
