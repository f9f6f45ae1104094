// Sorting on UB. A sorted list is made of records of 8 bytes: a score, and then its index.
#pragma once

#include "pyacl/simd/runtime/reorder.h"

namespace pyacl::simd {

constexpr uint32_t kRecordBytes = 8;
constexpr uint32_t kSortedPerRepeat = 32;
constexpr int kMergedLists = 4;

// Sorts the scores of each repeat, or all of them together.
void sort_records(const UbCall& call, const uint32_t* indices, int64_t repeats, bool is_full);

struct Merge {
  const void* lists[kMergedLists];
  const uint16_t* lengths;
  bool stops_early;  // When one list runs out.
  uint16_t valid_bits;
  int64_t repeats;
};

void merge_records(const UbCall& call, const Merge& merge);
// How many records of each list the last merge took.
const uint16_t* merged_counts(const char* api);

}  // namespace pyacl::simd
