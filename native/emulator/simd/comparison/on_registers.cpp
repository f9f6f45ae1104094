// Compare and Select on registers.
#include "pyacl/simd/instructions.h"
#include "simd/comparison/lane_bits.h"
#include "simd/registers/lanes.h"

namespace pyacl::simd {
namespace {

MaskBits compare_to_mask(CMPMODE mode, RegisterOperand a, const void* b, const MaskBits& mask) {
  uint8_t results[kMostLanes];
  compare_lanes(a.type, mode, results, Elements(a).data(), b, a.count());
  MaskBits bits{};
  const uint32_t lane = a.lane_bytes();
  const uint8_t* result = results;
  for (uint32_t word = 0; word < 4; ++word) {
    for (uint32_t at = 0; at < 64; at += lane) bits.words[word] |= uint64_t{*result++} << at;
    bits.words[word] &= mask.words[word];
  }
  return bits;
}

}  // namespace

MaskBits compare_registers(CMPMODE mode, RegisterOperand a, RegisterOperand b,
                           const MaskBits& mask) {
  announce(Op::kCompare, a, mask);
  return compare_to_mask(mode, a, Elements(b).data(), mask);
}

MaskBits compare_register(CMPMODE mode, RegisterOperand a, const void* scalar,
                          const MaskBits& mask) {
  announce(Op::kCompares, a, mask);
  uint8_t copies[kMostRegisterBytes];
  broadcast_element(copies, a.bytes(), scalar, a.size);
  return compare_to_mask(mode, a, copies, mask);
}

void select_registers(RegisterOperand dst, RegisterOperand a, RegisterOperand b,
                      const MaskBits& mask) {
  announce(Op::kSelect, dst);
  RegisterResult result;
  const uint32_t lane = dst.lane_bytes();
  for (uint32_t at = 0; at < dst.bytes(); at += 8) {
    // Spreads the mask's byte to one bit in each byte, and the lowest of a lane to all of it.
    const uint64_t bits = (mask.words[at / 64 % 4] & lowest_bits(lane)) >> at % 64 & 0xff;
    const uint64_t firsts =
        ((bits * 0x0101010101010101 & 0x8040201008040201) + 0x7f7f7f7f7f7f7f7f) >> 7 &
        0x0101010101010101;
    const uint64_t from_a = firsts * (~0ull >> (64 - 8 * lane));
    uint64_t x, y;
    std::memcpy(&x, register_of(a, 0) + at, 8);
    std::memcpy(&y, register_of(b, 0) + at, 8);
    x = (x & from_a) | (y & ~from_a);
    std::memcpy(result.bytes + at, &x, 8);
  }
  result.depends_by_lane(dst, a, mask);
  result.depends_by_lane(dst, b, inverse(mask));
  result.write(dst);
}

}  // namespace pyacl::simd
