#include "simd/comparison/lane_bits.h"

#include <cstring>

#include "pyacl/simd/runtime/conversion.h"
#include "simd/elements.h"

namespace pyacl::simd {

void compare_lanes(Type type, CMPMODE mode, uint8_t* results, const void* a, const void* b,
                   uint32_t lanes) {
  if (type & (kHalf | kBFloat16)) {
    float wide[2][kMostLanes / 2];
    convert({kFloat, type, RoundMode::CAST_NONE, Saturation::kOff}, wide[0], a, lanes);
    convert({kFloat, type, RoundMode::CAST_NONE, Saturation::kOff}, wide[1], b, lanes);
    return compare_lanes(kFloat, mode, results, wide[0], wide[1], lanes);
  }
  const bool differs = mode == CMPMODE::NE;
  const bool if_less = differs || mode == CMPMODE::LT || mode == CMPMODE::LE;
  const bool if_greater = differs || mode == CMPMODE::GT || mode == CMPMODE::GE;
  const bool if_equal = mode == CMPMODE::EQ || mode == CMPMODE::LE || mode == CMPMODE::GE;
  // On dav-2201 every comparison with NaN is false, even NE.
  const bool if_nan = differs && this_block().arch != 2201;
  with_type<kIntegers | kFloat | kDouble>(type, [=](auto zero) {
    for (uint32_t i = 0; i < lanes; ++i) {
      auto x = zero, y = zero;
      std::memcpy(&x, static_cast<const char*>(a) + i * sizeof x, sizeof x);
      std::memcpy(&y, static_cast<const char*>(b) + i * sizeof y, sizeof y);
      const bool is_less = x<y, is_greater = x> y, is_equal = x == y;
      results[i] = (is_less & if_less) | (is_greater & if_greater) | (is_equal & if_equal) |
                   (if_nan & !is_equal);
    }
  });
}

void broadcast_element(void* dst, size_t bytes, const void* element, size_t size) {
  uint64_t word = 0;
  std::memcpy(&word, element, size);
  for (size_t filled = size; filled < 8; filled *= 2) word |= word << 8 * filled;
  for (size_t at = 0; at < bytes; at += 8) std::memcpy(static_cast<char*>(dst) + at, &word, 8);
}

}  // namespace pyacl::simd
