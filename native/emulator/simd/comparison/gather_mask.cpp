// GatherMask.
#include <algorithm>
#include <cstring>

#include "pyacl/simd/instructions.h"
#include "simd/comparison/lane_bits.h"
#include "simd/conversion/strided.h"
#include "simd/elements.h"

namespace pyacl::simd {
namespace {

struct Gathered {
  uint64_t count = 0;
};

template <size_t kSize>
uint64_t gather_blocks_by_mask(const GatherByMask& gather, size_t lanes) {
  static constexpr uint32_t kPatterns[] = {0,          0x55555555, 0xaaaaaaaa, 0x11111111,
                                           0x22222222, 0x44444444, 0x88888888, 0xffffffff};
  constexpr size_t kPerBlock = kBlockBytes / kSize;
  uint64_t kept = 0;
  size_t span = 0;
  for (size_t repeat = 0; repeat < gather.times; ++repeat) {
    for (size_t lane = 0; lane < lanes; lane += kPerBlock) {
      const size_t count = std::min(lanes - lane, kPerBlock);
      const size_t offset = kBlockBytes * (repeat * gather.src_strides.repeat +
                                           lane / kPerBlock * gather.src_strides.block);
      const uint8_t* src =
          use_piece_at(Access::kRead, gather.src, offset, count * kSize, gather.api);
      span = std::max(span, offset + count * kSize);
      uint32_t bits = kPatterns[gather.pattern];
      const uint8_t* in_ub = nullptr;
      if (!gather.pattern) {
        in_ub = use_piece_at(Access::kRead, gather.bits,
                             repeat * gather.bits_stride * kBlockBytes + lane / 8, (count + 7) / 8,
                             gather.api);
        std::memcpy(&bits, in_ub, (count + 7) / 8);
      }
      bits &= ~0u >> (32 - count);
      if (!bits) continue;
      const size_t some = __builtin_popcount(bits);
      uint8_t* dst =
          use_piece_at(Access::kWrite, gather.dst, kept * kSize, some * kSize, gather.api);
      for (; bits; bits &= bits - 1, dst += kSize) {
        const size_t i = __builtin_ctz(bits);
        std::memmove(dst, src + i * kSize, kSize);
        notify(&Observer::on_computed, dst, kSize, src + i * kSize, in_ub ? in_ub + i / 8 : nullptr,
               1, 1);
      }
      kept += some;
    }
  }
  if (kept) require_same_or_disjoint(gather.dst, kept * kSize, gather.src, span, gather.api);
  return kept;
}

uint64_t gather_each_repeat(const GatherByMask& gather, bool is_counter, uint32_t count) {
  if (gather.pattern > 7 || (!gather.pattern && !gather.bits)) {
    fault("%s: the pattern is %d, but must be 1 to 7, or a buffer of bits", gather.api,
          gather.pattern);
  }
  if (is_counter && count == 0) {
    fault("%s: the mask is 0, but in counter mode it is the number of elements in a repeat",
          gather.api);
  }
  if (gather.times == 0) return per_block<Gathered>().count = 0;
  const size_t size = size_of(gather.type), lanes = is_counter ? count : kVectorBytes / size;
  notify(&Observer::on_instruction, Op::kGatherMask, gather.type, lanes * gather.times);
  require_aligned(gather.src, gather.api, "source");
  require_aligned(gather.dst, gather.api, "destination");
  if (!gather.pattern) require_aligned(gather.bits, gather.api, "pattern");
  const auto run = size == 1   ? gather_blocks_by_mask<1>
                   : size == 2 ? gather_blocks_by_mask<2>
                               : gather_blocks_by_mask<4>;
  return per_block<Gathered>().count = run(gather, lanes);
}

}  // namespace

uint64_t gather_by_mask(const GatherByMask& gather, bool is_counter, uint32_t count) {
  if (this_block().arch == 2201) set_vector_mask(0, uint64_t{count});
  vector_mask().is_counter = false;
  return gather_each_repeat(gather, is_counter, count);
}

void gather_by_mask(const GatherByMask& gather) {
  gather_each_repeat(gather, vector_mask().is_counter, uint32_t(vector_mask().low));
}

int64_t gathered_count() { return per_block<Gathered>().count; }

}  // namespace pyacl::simd
