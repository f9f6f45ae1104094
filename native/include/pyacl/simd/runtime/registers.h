// Masks, and moving data between UB and registers, each of kVectorBytes.
#pragma once

#include "pyacl/simd/operands.h"

namespace pyacl::simd {

// Enables every `step`th of the first `lanes` lanes.
MaskBits make_mask(uint32_t lane_bytes, uint32_t lanes, uint32_t step = 1);
void load_register(void* dst, const void* src);
void store_register(void* dst, const void* src, uint32_t lane_bytes, const MaskBits& mask);
void gather_lanes(void* dst, const void* table, uint32_t element_bytes, const void* index,
                  uint32_t index_bytes, const MaskBits& mask);
void gather_blocks(void* dst, const void* table, const uint32_t* offsets, const MaskBits& mask);
void permute_lanes(void* dst, const void* src, const void* index, uint32_t lane_bytes);
// Tell observers of a register that the headers have made or copied. Call only if kIsInstrumented.
void note_new_register(const void* lanes);
void note_register_copy(const void* dst, const void* src);

}  // namespace pyacl::simd
