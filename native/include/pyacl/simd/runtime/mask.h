// The mask register and its mode, which the instructions on UB share.
#pragma once

#include "pyacl/simd/operands.h"

namespace pyacl::simd {

struct VectorMask {
  uint64_t low = ~0ull;  // In counter mode, the number of elements.
  uint64_t high = ~0ull;
  bool is_counter = false;
};

// The running block's.
VectorMask& vector_mask();
// Normal mode with every lane enabled, as when a block starts.
void reset_vector_mask();
void set_vector_mask(uint64_t high, uint64_t low);
// Enables the first `lanes` lanes.
void set_vector_mask(int64_t lanes, const char* api);

// The mask of a call whose template parameter isSetMask is `is_set`.
inline LaneMask mask_if(bool is_set, LaneMask mask) {
  mask.is_placeholder = !is_set;
  return mask;
}

}  // namespace pyacl::simd
