// What instructions on registers share: reading elements, and writing a result so that observers
// learn where it came from.
//
// An instruction that works lane by lane reads its sources as Elements, computes every lane, and
// calls write_lanes. Any other builds a RegisterResult.
#pragma once

#include <cstring>
#include <initializer_list>

#include "pyacl/simd/runtime/registers.h"
#include "simd/state.h"

namespace pyacl::simd {

constexpr uint32_t kMostRegisterBytes = 2 * kVectorBytes;

inline uint8_t* register_of(RegisterOperand operand, uint32_t which) {
  return static_cast<uint8_t*>(operand.lanes) + which * kVectorBytes;
}

// The bits of a mask's word that lanes of this width read.
inline uint64_t lowest_bits(uint32_t lane_bytes) {
  static constexpr uint64_t kBits[] = {
      ~0ull,      0x5555555555555555, 0x1111111111111111, 0x0101010101010101, 0x0001000100010001,
      0x100000001};
  return kBits[__builtin_ctz(lane_bytes)];
}

inline void set_bit(MaskBits& mask, uint32_t bit) { mask.words[bit / 64] |= 1ull << bit % 64; }

inline MaskBits inverse(const MaskBits& mask) {
  return {{~mask.words[0], ~mask.words[1], ~mask.words[2], ~mask.words[3]}};
}

inline bool enables_all(const MaskBits& mask, uint32_t lane_bytes) {
  const uint64_t common = mask.words[0] & mask.words[1] & mask.words[2] & mask.words[3];
  return !(~common & lowest_bits(lane_bytes));
}

uint32_t enabled_lanes(const MaskBits& mask, uint32_t lane_bytes);

// Tells observers of the instruction, with the number of lanes that the mask enables.
inline void announce(Op op, RegisterOperand operand, const MaskBits& mask = kAllLanes) {
  if (!is_observed()) return;
  if (!std::memcmp(&mask, &kUnsetMask, sizeof mask)) notify(&Observer::on_unset_mask);
  notify(&Observer::on_instruction, op, operand.type, enabled_lanes(mask, operand.lane_bytes()));
}

// The operand's count() elements in a row. Only those of two registers have to be copied.
class Elements {
 public:
  explicit Elements(RegisterOperand operand)
      : data_(operand.registers == 2 ? join(operand) : operand.lanes) {}
  Elements(const Elements&) = delete;

  const void* data() const { return data_; }
  template <class T>
  T at(uint32_t i) const {
    T value;
    std::memcpy(static_cast<void*>(&value), static_cast<const char*>(data_) + i * sizeof(T),
                sizeof(T));
    return value;
  }

 private:
  const void* join(RegisterOperand operand);

  alignas(8) uint8_t joined_[kMostRegisterBytes];
  const void* data_;
};

// Gives the enabled lanes of `dst` their `elements`, each of which depends on the same lane of the
// sources. The other lanes become 0, or stay if `merges`. `elements` must not lie in `dst`. A
// source whose `lanes` is null is skipped.
void write_lanes(RegisterOperand dst, const void* elements, const MaskBits& mask, bool merges,
                 std::initializer_list<RegisterOperand> sources);

// The next contents of one or two registers, which may be sources too. Positions count bytes, and
// the second register starts at kVectorBytes. It starts as zeros, and what no call mentions counts
// as a constant. There is only one at a time, and it must be written.
class RegisterResult {
 public:
  // Bytes that come from the register `source`, or from UB at `offset` from an operand's start.
  void copy(uint32_t at, const void* source, uint32_t offset, uint32_t count) {
    std::memcpy(bytes + at, static_cast<const uint8_t*>(source) + offset, count);
    notify(&Observer::on_result_copied, at, source, offset, count);
  }
  void load(uint32_t at, const void* start, size_t offset, uint32_t count) {
    std::memcpy(bytes + at, static_cast<const uint8_t*>(start) + offset, count);
    notify(&Observer::on_result_loaded, at, start, offset, count);
  }
  // `count` pieces of `unit` bytes, a power of two up to 32. The source may be two registers.
  struct Steps {
    uint32_t first, step;
  };
  void copy_pieces(Steps to, const void* source, Steps from, uint32_t unit, uint32_t count);
  void poison(uint32_t at, uint32_t count) {
    std::memset(bytes + at, kUbPoison, count);
    notify(&Observer::on_result_derived, at, count, nullptr, 0, 0);
  }

  // These two only tell observers, about bytes that the caller computes. Calls add up.

  // All `count` bytes depend on all `source_bytes` of that register.
  void depends(uint32_t at, uint32_t count, const void* source, uint32_t offset,
               uint32_t source_bytes) {
    notify(&Observer::on_result_derived, at, count, source, offset, source_bytes);
  }
  // Each enabled lane of `dst` depends on the same lane of `source`.
  void depends_by_lane(RegisterOperand dst, RegisterOperand source, const MaskBits& mask);

  // Takes `bytes` from elements in a row, which differs from a copy if `dst` has two registers.
  void set_elements(RegisterOperand dst, const void* elements);

  void write(void* lanes, uint32_t at = 0) {
    notify(&Observer::on_result_written, at, emu::RegisterWrite{lanes, bytes + at});
    std::memcpy(lanes, bytes + at, kVectorBytes);
  }
  void write(RegisterOperand dst) {
    write(dst.lanes);
    if (dst.registers == 2) write(register_of(dst, 1), kVectorBytes);
  }

  alignas(8) uint8_t bytes[kMostRegisterBytes] = {};
};

}  // namespace pyacl::simd
