// Reductions on UB.
#pragma once

#include "pyacl/simd/runtime/reorder.h"

namespace pyacl::simd {

enum class ReduceOrder : uint8_t {
  ORDER_VALUE_INDEX,
  ORDER_INDEX_VALUE,
  ORDER_ONLY_VALUE,
  ORDER_ONLY_INDEX,
};

// To one value. Unless `sets_mask`, dav-2201 takes the count from the mask register.
void reduce(const UbCall& call, void* scratch, int64_t count, bool with_index, bool sets_mask);
void reduce(const UbCall& call, void* scratch, const LaneMask& mask, int64_t repeats,
            int64_t src_repeat_stride, bool with_index);

// The destination's stride is in units of one repeat's results.
struct ReduceRepeats {
  LaneMask mask;
  int64_t times;
  int64_t dst_repeat_stride;
  int64_t src_block_stride;
  int64_t src_repeat_stride;
};

// To a value for each repeat, block or pair, as the row says.
void reduce_groups(const UbCall& call, const ReduceRepeats& repeats, ReduceOrder order = {});
void reduce_groups(const UbCall& call, uint32_t count, ReduceOrder order = {});

// The special registers that reductions leave behind, as bits. `type` may be kOther, for any.
struct Extremum {
  uint32_t value;
  uint32_t index;
};
Extremum last_extremum(const char* api, Type type);
uint32_t last_sum(const char* api, Type type);

template <class T>
T from_bits(uint32_t bits) {
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

}  // namespace pyacl::simd
