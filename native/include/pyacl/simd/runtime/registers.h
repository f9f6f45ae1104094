// Masks, and moving data between UB and registers, each of kVectorBytes.
#pragma once

#include "pyacl/simd/operands.h"

namespace pyacl::simd {

// A register, or two in a row that hold the low and the high half of each element.
struct RegisterOperand {
  uint32_t bytes() const { return kVectorBytes * registers; }
  uint32_t count() const { return bytes() / size; }
  // An element's bytes in each register, and so its bits in a mask.
  uint32_t lane_bytes() const { return size >> (registers - 1); }

  void* lanes;
  Type type;
  uint8_t size;  // Of an element.
  uint8_t registers;
};

// Numbered as Reg::MaskPattern.
enum class MaskPattern : uint8_t {};

// Enables the first `lanes` lanes.
MaskBits make_mask(uint32_t lane_bytes, uint32_t lanes);
MaskBits pattern_mask(uint32_t lane_bytes, MaskPattern pattern);

void load_register(const char* api, RegisterOperand dst, const void* src);
void store_register(const char* api, void* dst, RegisterOperand src, const MaskBits& mask);
void gather_lanes(void* dst, const void* table, uint32_t element_bytes, const void* index,
                  uint32_t index_bytes, const MaskBits& mask);
void gather_blocks(void* dst, const void* table, const uint32_t* offsets, const MaskBits& mask);
void permute_lanes(void* dst, const void* src, const void* index, uint32_t lane_bytes);
// Tell observers of a register that the headers have made or copied. Call only if kIsInstrumented.
void note_new_register(const void* lanes);
void note_register_copy(const void* dst, const void* src);

}  // namespace pyacl::simd
