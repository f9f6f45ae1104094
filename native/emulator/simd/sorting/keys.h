// A stable sort of any element type.
#pragma once

#include "simd/reorder/common.h"

namespace pyacl::simd {

// Keys are in the order of the numbers. Both zeros have one key, and NaN has the largest.
uint64_t sort_key(Type type, const void* element);
constexpr uint64_t kNanKey = UINT64_MAX;
// For Sort32 and MrgSort. On dav-3510 a NaN with the sign bit has the smallest key: CANN's own Sort
// operator pads with NaN, and flips every sign to sort upwards.
uint64_t record_key(Type type, const void* score);

struct SortEntry {
  uint64_t key;
  uint32_t position;
};

// More than fit in UB beside their results and the temporary buffer.
constexpr size_t kMostSorted = 1 << 16;
// This thread's room for that many.
SortEntry* sort_entries();

enum class SortOrder : uint8_t { kDescending, kAscending, kAscendingAfterNan, kOfRecords };

// The first `wanted` entries are in order. They last until the next sort.
SortEntry* sort_positions(Type type, const void* values, size_t count, size_t wanted,
                          SortOrder order);

}  // namespace pyacl::simd
