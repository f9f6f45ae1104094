// The DEQSCALE register, and CastDequant from int16_t.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "pyacl/simd/instructions.h"
#include "simd/conversion/control.h"
#include "simd/conversion/strided.h"
#include "simd/elements.h"

namespace pyacl::simd {
namespace {

// Only one of these holds on dav-2201. dav-3510 keeps the half apart from the other two.
struct DeqScale {
  bool has_half = false;
  half for_half{};
  bool has_word = false;
  uint64_t word = 0;
  const void* table = nullptr;  // In UB, a word for each element of a block.
};

constexpr int kDeqOffsetBit = 37, kDeqSignBit = 46;

uint64_t deq_word(float scale, int16_t offset, bool is_signed) {
  return narrow::bit_cast<uint32_t>(scale) | uint64_t(offset & 0x1ff) << kDeqOffsetBit |
         uint64_t{is_signed} << kDeqSignBit;
}

void set_byte_scales(uint64_t word, const void* table) {
  DeqScale& scale = per_block<DeqScale>();
  scale = {scale.has_half && this_block().arch != 2201, scale.for_half, !table, word, table};
}

// The scale keeps 10 bits of its fraction, and the product saturates to 9 bits before the offset.
uint8_t quantize_to_byte(int16_t value, uint64_t word) {
  const float product = value * narrow::bit_cast<float>(uint32_t(word) & 0xffffe000);
  const int whole = product == product ? int(std::rint(std::clamp(product, -256.0f, 255.0f))) : 0;
  const int sum = whole + int((word >> kDeqOffsetBit & 0x1ff) ^ 0x100) - 0x100;
  return word >> kDeqSignBit & 1 ? std::clamp(sum, -128, 127) : std::clamp(sum, 0, 255);
}

void read_deq_words(uint64_t (&words)[kDeqScales], const CastOperands& cast, bool has_table) {
  const DeqScale& scale = per_block<DeqScale>();
  if (has_table ? !scale.table : !scale.has_word) {
    fault(
        "%s: no scale is set for isVecDeq = %s. First call SetDeqScale or asc_set_deq_scale with "
        "%s",
        cast.api, has_table ? "true" : "false",
        has_table ? "a buffer and 16 scales" : "a scale, an offset and a sign mode");
  }
  if (has_table) return void(std::memcpy(words, scale.table, sizeof words));
  const bool is_signed = scale.word >> kDeqSignBit & 1;
  if (is_signed != (cast.to == kInt8)) {
    fault("%s: the scale's sign mode is %s, but the destination is %s. Use true for int8 only",
          cast.api, is_signed ? "true" : "false", name_of(cast.to));
  }
  std::fill_n(words, kDeqScales, scale.word);
}

}  // namespace

void set_deq_scale(half value) {
  DeqScale& scale = per_block<DeqScale>();
  if (this_block().arch == 2201) scale = {};
  scale.has_half = true;
  scale.for_half = value;
}

void set_deq_scale(float scale, int16_t offset, bool is_signed) {
  set_byte_scales(deq_word(scale, offset, is_signed), nullptr);
}

void set_deq_scale(const char* api, void* table, const float* scales, const int16_t* offsets,
                   const bool* are_signed) {
  uint64_t words[kDeqScales];
  for (int i = 0; i < kDeqScales; ++i) words[i] = deq_word(scales[i], offsets[i], are_signed[i]);
  use_operand(Access::kWrite, Pipe::kScalar, table, sizeof words, api, "buffer");
  std::memcpy(table, words, sizeof words);
  notify(&Observer::on_filled, table, sizeof words, true);
  set_byte_scales(0, table);
}

half deq_scale(const char* api) {
  const DeqScale& scale = per_block<DeqScale>();
  if (!scale.has_half) {
    fault(
        "%s from int32 to float16 multiplies by a scale, but none is set. First call SetDeqScale "
        "or asc_set_deq_scale with a half",
        api);
  }
  return scale.for_half;
}

void cast_dequant(const CastOperands& operands, bool has_scale_table, bool to_upper_halves,
                  Extent extent) {
  if (operands.from == kInt32) return cast(operands, RoundMode::CAST_RINT, extent);
  const char* api = operands.api;
  constexpr size_t kLanes = kVectorBytes / sizeof(int16_t);
  const RepeatPlan plan = plan_extent(extent, kLanes, api);
  if (!extent.repeats) end_count_form();
  if (plan.times == 0) return;
  uint64_t words[kDeqScales];
  read_deq_words(words, operands, has_scale_table);
  notify(&Observer::on_instruction, Op::kCastDequant, kInt16, plan.elements());
  // The results take whole blocks, as if they were as wide as the sources.
  const StridedOperand blocks{operands.dst, sizeof(int16_t), strides_in(extent, &Repeats::dst)};
  const StridedOperand src{operands.src, sizeof(int16_t), strides_in(extent, &Repeats::a)};
  require_aligned(src.start, api, "source");
  require_aligned(blocks.start, api, "destination");
  check_overlap(api, Op::kCastDequant, plan, blocks, src);

  int16_t values[kLanes];
  for (size_t repeat = 0; repeat < plan.times; ++repeat) {
    load_repeat(values, src, repeat, plan.lanes_of(repeat), api);
    plan.lanes_of(repeat).for_each_run(kDeqScales, [&](size_t lane, size_t count) {
      const size_t first = lane % kDeqScales;
      const size_t block = blocks.at(repeat, lane - first) - blocks.at(0, 0);
      uint8_t* dst = use_piece_at(Access::kWrite, blocks.start,
                                  block + to_upper_halves * kDeqScales + first, count, api);
      for (size_t i = 0; i < count; ++i)
        dst[i] = quantize_to_byte(values[lane + i], words[first + i]);
      notify(&Observer::on_computed, dst, 1, src.at(repeat, lane), nullptr, src.size, count);
    });
  }
}

}  // namespace pyacl::simd
