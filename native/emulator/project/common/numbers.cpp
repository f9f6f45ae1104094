// The host's float16, and the hash by which operators name their tilings.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "op_common/op_host/util/fp16.h"
#include "op_common/op_host/util/math_util.h"
#include "pyacl/half.h"

namespace pyacl::op_common {

namespace {

constexpr uint16_t kSignBit = 0x8000, kGreatestHalf = 0x7bff, kInfiniteHalf = 0x7c00;

uint32_t rotate_left(uint32_t word, int bits) { return word << bits | word >> (32 - bits); }

uint32_t scrambled(const void* bytes, size_t count) {
  uint32_t word = 0;
  if (count) std::memcpy(&word, bytes, count);
  return rotate_left(word * 0xcc9e2d51, 15) * 0x1b873593;
}

}  // namespace

uint16_t encode_fp16(double value) noexcept {
  const uint16_t bits = narrow::Half::encode(narrow::to_float_odd(value));
  return (bits & kSignBit) | std::min<uint16_t>(bits & ~kSignBit, kGreatestHalf);
}

float decode_fp16(uint16_t bits) noexcept {
  if ((bits & kInfiniteHalf) != kInfiniteHalf) return narrow::Half::decode(bits);
  return 2 * narrow::Half::decode(bits - 0x400);
}

int64_t round_fp16(uint16_t bits, int64_t least, int64_t most) noexcept {
  if ((bits & kInfiniteHalf) == kInfiniteHalf) return bits & kSignBit && least ? least : most;
  return std::clamp<int64_t>(std::llrint(decode_fp16(bits)), least, most);
}

// MurmurHash3 of 32 bits. CANN's takes the bytes left over from the start of the data.
uint32_t murmur_hash(const void* data, uint32_t bytes, uint32_t seed) noexcept {
  uint32_t hash = seed;
  for (uint32_t word = 0; word < bytes / 4; ++word) {
    hash = rotate_left(hash ^ scrambled(static_cast<const char*>(data) + 4 * word, 4), 13);
    hash = hash * 5 + 0xe6546b64;
  }
  hash ^= scrambled(data, bytes % 4) ^ bytes;
  hash = (hash ^ hash >> 16) * 0x85ebca6b;
  hash = (hash ^ hash >> 13) * 0xc2b2ae35;
  return hash ^ hash >> 16;
}

}  // namespace pyacl::op_common
