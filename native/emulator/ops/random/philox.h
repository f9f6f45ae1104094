// Philox4x32-10, and which of its words each element of a tensor gets. Nothing has a state, so the
// numbers do not depend on the threads.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace emu {

using PhiloxBlock = std::array<uint32_t, 4>;

inline PhiloxBlock philox(uint64_t key, uint64_t counter_low, uint64_t counter_high) {
  PhiloxBlock x = {uint32_t(counter_low), uint32_t(counter_low >> 32), uint32_t(counter_high),
                   uint32_t(counter_high >> 32)};
  uint32_t k0 = key, k1 = key >> 32;
  for (int round = 0; round < 10; ++round, k0 += 0x9e3779b9, k1 += 0xbb67ae85) {
    const uint64_t a = uint64_t{0xd2511f53} * x[0], b = uint64_t{0xcd9e8d57} * x[2];
    x = {uint32_t(b >> 32) ^ x[1] ^ k0, uint32_t(b), uint32_t(a >> 32) ^ x[3] ^ k1, uint32_t(a)};
  }
  return x;
}

// A number in (0, 1].
inline float unit_float(uint32_t word) { return word * 0x1p-32f + 0x1p-33f; }
// One in (0, 1).
inline double unit_double(uint64_t word) { return (word >> 12) * 0x1p-52 + 0x1p-53; }

class Draws {
 public:
  // With `threads`, the elements are dealt out to a grid of that many, as torch does on a GPU.
  // Without, they take the words in order.
  Draws(uint64_t seed, uint64_t offset, uint64_t threads)
      : seed_(seed), offset_(offset), threads_(threads) {}

  // The grid of the GPU that the 950 imitates.
  static uint64_t threads_for(int64_t elements) {
    constexpr uint64_t kBlockThreads = 256, kMostBlocks = 78 * 8;
    return kBlockThreads * std::min((elements + kBlockThreads - 1) / kBlockThreads, kMostBlocks);
  }

  uint32_t word(uint64_t element) { return block_[find<4>(element)]; }

  uint64_t long_word(uint64_t element) {
    const size_t pair = 2 * find<2>(element);
    return uint64_t{block_[pair]} << 32 | block_[pair + 1];
  }

  // Box and Muller's method: two words give two numbers.
  float normal(uint64_t element) {
    const size_t lane = find<4>(element);
    const float radius = std::sqrt(-2 * std::log(unit_float(block_[lane & 2])));
    const float angle = float(2 * M_PI) * unit_float(block_[lane | 1]);
    return radius * (lane & 1 ? std::cos(angle) : std::sin(angle));
  }

  double long_normal(uint64_t element) {
    const double radius = std::sqrt(-2 * std::log(unit_double(long_word(2 * element))));
    return radius * std::sin(2 * M_PI * unit_double(long_word(2 * element + 1)));
  }

 private:
  // Makes the element's block, which `kSharing` of them share, and returns its place among those.
  template <uint64_t kSharing>
  size_t find(uint64_t element) {
    if (threads_ != 0) {
      const uint64_t turn = element / threads_;
      block_ = philox(seed_, (offset_ + 3) / 4 + turn / kSharing, element % threads_);
      return turn % kSharing;
    }
    if (element / kSharing != number_) {
      number_ = element / kSharing;
      block_ = philox(seed_, number_, ~offset_);  // No grid has a thread with that number.
    }
    return element % kSharing;
  }

  const uint64_t seed_, offset_, threads_;
  uint64_t number_ = UINT64_MAX;
  PhiloxBlock block_{};
};

}  // namespace emu
