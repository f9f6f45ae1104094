// Making masks, rearranging their bits, and moving them to and from UB.
#include <algorithm>

#include "pyacl/simd/runtime/mask.h"
#include "simd/registers/transfers.h"

namespace pyacl::simd {
namespace {

// Ones in every other group of 1, 2, 4 ... 32 bits.
uint64_t even_groups(uint32_t group) {
  static constexpr uint64_t kBits[] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f,
                                       0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff};
  return kBits[__builtin_ctz(group)];
}

// One half of the mask, with a group of zeros after each group of its bits.
MaskBits spread_half(const MaskBits& mask, bool upper, uint32_t group) {
  MaskBits result;
  for (uint32_t k = 0; k < 4; ++k) {
    uint64_t bits = uint32_t(mask.words[2 * upper + k / 2] >> k % 2 * 32);
    for (uint32_t by = 16; by >= group; by /= 2) bits = (bits | bits << by) & even_groups(by);
    result.words[k] = bits;
  }
  return result;
}

// The even or odd groups of `low`, and then those of `high`.
MaskBits every_other(const MaskBits& low, const MaskBits& high, bool odd, uint32_t group) {
  MaskBits result{};
  for (uint32_t k = 0; k < 8; ++k) {
    uint64_t bits = (k < 4 ? low : high).words[k % 4] >> odd * group & even_groups(group);
    for (uint32_t by = group; by < 32; by *= 2) bits = (bits | bits >> by) & even_groups(2 * by);
    result.words[k / 2] |= bits << k % 2 * 32;
  }
  return result;
}

void announce_on_masks(Op op) { notify(&Observer::on_instruction, op, kBool, kVectorBytes); }

void require_two_masks(const char* api, const MaskBits& dst0, const MaskBits& dst1) {
  if (&dst0 == &dst1) fault("%s: the two destinations must be different masks", api);
}

}  // namespace

MaskBits make_mask(uint32_t lane_bytes, uint32_t lanes) {
  const uint32_t bits = lanes * lane_bytes;
  MaskBits mask;
  for (uint32_t k = 0; k < 4; ++k) {
    const uint32_t some = std::min(bits - std::min(bits, 64 * k), 64u);
    mask.words[k] = some ? lowest_bits(lane_bytes) & ~0ull >> (64 - some) : 0;
  }
  return mask;
}

MaskBits pattern_mask(uint32_t lane_bytes, MaskPattern pattern) {
  const uint32_t all = kVectorBytes / lane_bytes, number = uint32_t(pattern) % 16;
  const uint32_t lanes[16] = {all, 1, 2, 3, 4, 8, 16, 32, 64, 128, 0, 0, all / 2, all / 4};
  constexpr uint32_t kM3 = 10, kM4 = 11;
  MaskBits mask = make_mask(lane_bytes, lanes[number]);
  if (number == kM3 || number == kM4) {
    const uint32_t step = lane_bytes * (number == kM3 ? 3 : 4);
    for (uint32_t bit = 0; bit < kVectorBytes; bit += step) set_bit(mask, bit);
  }
  return mask;
}

MaskBits mask_of_bits(const void* bits, uint32_t lane_bytes) {
  MaskBits mask{};
  std::memcpy(&mask, bits, sizeof mask / lane_bytes);
  for (uint32_t width = 1; width < lane_bytes; width *= 2) mask = spread_half(mask, false, 1);
  for (uint64_t& word : mask.words) word *= (1 << lane_bytes) - 1;
  return mask;
}

MaskBits mask_from_register(const char* api, RegisterOperand src, int part) {
  const int bytes = sizeof(MaskBits) / src.size, parts = kVectorBytes / bytes;
  if (part < 0 || part >= parts) {
    fault("%s: the part is %d, but must be 0 to %d for this element type", api, part, parts - 1);
  }
  announce(Op::kMaskFromRegister, src);
  return mask_of_bits(register_of(src, 0) + part * bytes, src.size);
}

MaskBits mask_from_vector_mask(uint32_t lane_bytes) {
  const uint64_t bits[] = {vector_mask().low, vector_mask().high};
  return mask_of_bits(bits, lane_bytes);
}

MaskBits one_bit_per_lane(const MaskBits& mask, uint32_t lane_bytes) {
  const MaskBits packed = every_other(mask, {}, false, 1);
  return lane_bytes == 2 ? packed : every_other(packed, {}, false, 1);
}

MaskBits select_bits(const MaskBits& mask, const MaskBits& ones, const MaskBits& zeros) {
  announce_on_masks(Op::kSelectMasks);
  MaskBits result;
  for (uint32_t k = 0; k < 4; ++k) {
    result.words[k] = (mask.words[k] & ones.words[k]) | (~mask.words[k] & zeros.words[k]);
  }
  return result;
}

MaskBits pack_mask(const MaskBits& mask, bool upper) {
  announce_on_masks(Op::kPackMask);
  return upper ? every_other({}, mask, false, 1) : every_other(mask, {}, false, 1);
}

MaskBits unpack_mask(const MaskBits& mask, bool upper) {
  announce_on_masks(Op::kUnpackMask);
  return spread_half(mask, upper, 1);
}

void interleave_masks(const char* api, MaskBits& dst0, MaskBits& dst1, MaskBits src0, MaskBits src1,
                      uint32_t lane_bytes) {
  require_two_masks(api, dst0, dst1);
  announce_on_masks(Op::kInterleaveMasks);
  for (const bool upper : {false, true}) {
    MaskBits& dst = upper ? dst1 : dst0;
    dst = spread_half(src0, upper, lane_bytes);
    const MaskBits odd = spread_half(src1, upper, lane_bytes);
    for (uint32_t k = 0; k < 4; ++k) dst.words[k] |= odd.words[k] << lane_bytes;
  }
}

void deinterleave_masks(const char* api, MaskBits& dst0, MaskBits& dst1, MaskBits src0,
                        MaskBits src1, uint32_t lane_bytes) {
  require_two_masks(api, dst0, dst1);
  announce_on_masks(Op::kDeinterleaveMasks);
  dst0 = every_other(src0, src1, false, lane_bytes);
  dst1 = every_other(src0, src1, true, lane_bytes);
}

void load_mask(const char* api, MaskBits& dst, const void* src, uint32_t bytes) {
  require_multiple(src, std::min(bytes, kBlockBytes), api, "source");
  announce_on_masks(Op::kLoadMask);
  Staging staging;
  MaskBits loaded[2] = {};
  std::memcpy(loaded, fetch(api, &dst, src, bytes, staging), bytes);
  dst = bytes < sizeof dst   ? mask_of_bits(loaded, 2)
        : bytes > sizeof dst ? every_other(loaded[0], loaded[1], false, 1)
                             : loaded[0];
}

void store_mask(const char* api, void* dst, const MaskBits& src, uint32_t bytes) {
  require_multiple(dst, bytes, api, "destination");
  announce_on_masks(Op::kStoreMask);
  note_store_from(&src);
  const MaskBits stored = bytes < sizeof src ? one_bit_per_lane(src, 2) : src;
  access(Space::kUb, Access::kWrite, Pipe::kVector, dst, bytes, api);
  std::memcpy(dst, &stored, bytes);
  notify(&Observer::on_filled, dst, bytes, true);
}

}  // namespace pyacl::simd
