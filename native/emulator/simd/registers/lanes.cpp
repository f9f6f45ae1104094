#include "simd/registers/lanes.h"

namespace pyacl::simd {
namespace {

// Halves of elements have 2 or 4 bytes. With a constant size, the copy is no call.
void copy_half(uint8_t* to, const uint8_t* from, uint32_t bytes) {
  bytes == 4 ? std::memcpy(to, from, 4) : std::memcpy(to, from, 2);
}

// Calls `function` with the position of each lane that the mask disables.
template <class Function>
void for_disabled_lanes(const MaskBits& mask, uint32_t lane_bytes, Function function) {
  for (uint32_t word = 0; word < 4; ++word) {
    for (uint64_t bits = ~mask.words[word] & lowest_bits(lane_bytes); bits; bits &= bits - 1) {
      function(64 * word + __builtin_ctzll(bits));
    }
  }
}

template <uint32_t kUnit>
void copy_units(uint8_t* to, uint32_t to_step, const uint8_t* from, uint32_t from_step,
                uint32_t count) {
  for (size_t i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, kUnit);
}

}  // namespace

uint32_t enabled_lanes(const MaskBits& mask, uint32_t lane_bytes) {
  uint32_t count = 0;
  for (const uint64_t word : mask.words)
    count += __builtin_popcountll(word & lowest_bits(lane_bytes));
  return count;
}

const void* Elements::join(RegisterOperand operand) {
  const uint32_t lane = operand.lane_bytes();
  for (uint32_t at = 0; at < kVectorBytes; at += lane) {
    copy_half(joined_ + 2 * at, register_of(operand, 0) + at, lane);
    copy_half(joined_ + 2 * at + lane, register_of(operand, 1) + at, lane);
  }
  return joined_;
}

void RegisterResult::copy_pieces(Steps to, const void* source, Steps from, uint32_t unit,
                                 uint32_t count) {
  static constexpr decltype(&copy_units<1>) kLoops[] = {
      copy_units<1>, copy_units<2>, copy_units<4>, copy_units<8>, copy_units<16>, copy_units<32>};
  const auto* start = static_cast<const uint8_t*>(source);
  kLoops[__builtin_ctz(unit)](bytes + to.first, to.step, start + from.first, from.step, count);
  for (uint32_t i = 0; is_observed() && i < count; ++i) {
    const uint32_t at = from.first + i * from.step, offset = at % kVectorBytes;
    notify(&Observer::on_result_copied, to.first + i * to.step, start + at - offset, offset, unit);
  }
}

void RegisterResult::set_elements(RegisterOperand dst, const void* elements) {
  if (dst.registers == 1) return void(std::memcpy(bytes, elements, kVectorBytes));
  const auto* from = static_cast<const uint8_t*>(elements);
  const uint32_t lane = dst.lane_bytes();
  for (uint32_t at = 0; at < kVectorBytes; at += lane) {
    copy_half(bytes + at, from + 2 * at, lane);
    copy_half(bytes + kVectorBytes + at, from + 2 * at + lane, lane);
  }
}

void RegisterResult::depends_by_lane(RegisterOperand dst, RegisterOperand source,
                                     const MaskBits& mask) {
  if (!is_observed() || !source.lanes) return;
  for (uint32_t at = 0; at < dst.bytes(); at += kVectorBytes) {
    for (uint32_t k = 0; k < source.registers; ++k) {
      notify(&Observer::on_result_computed, at, register_of(source, k), dst.lane_bytes(), mask);
    }
  }
}

void write_lanes(RegisterOperand dst, const void* elements, const MaskBits& mask, bool merges,
                 std::initializer_list<RegisterOperand> sources) {
  const uint32_t lane = dst.lane_bytes();
  if (dst.registers == 1 && enables_all(mask, lane) && !is_observed()) {
    return void(std::memcpy(dst.lanes, elements, kVectorBytes));
  }
  RegisterResult result;
  result.set_elements(dst, elements);
  for (const RegisterOperand& source : sources) result.depends_by_lane(dst, source, mask);
  for (uint32_t k = 0; k < dst.registers; ++k) {
    for_disabled_lanes(mask, lane, [&](uint32_t at) {
      if (merges) return result.copy(k * kVectorBytes + at, register_of(dst, k), at, lane);
      std::memset(result.bytes + k * kVectorBytes + at, 0, lane);
    });
  }
  result.write(dst);
}

}  // namespace pyacl::simd
