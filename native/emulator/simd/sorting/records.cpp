// Sort32 and MrgSort.
#include "pyacl/simd/runtime/sorting.h"
#include "simd/sorting/keys.h"

namespace pyacl::simd {
namespace {

struct MergedCounts {
  uint16_t counts[kMergedLists];
  bool are_valid;
};

void require_repeatable(const char* api, const Merge& merge) {
  bool is_repeatable = merge.valid_bits == 15 && !merge.stops_early;
  for (int list = 1; is_repeatable && list < kMergedLists; ++list) {
    is_repeatable = merge.lengths[list] == merge.lengths[0] &&
                    merge.lists[list] ==
                        byte_at(merge.lists[0], size_t{kRecordBytes} * list * merge.lengths[0]);
  }
  if (is_repeatable) return;
  fault(
      "%s: %ld repeats need four lists of one length, one after another, and no suspension. "
      "Merge other lists one call at a time",
      api, merge.repeats);
}

// Gives the list that each record of the result comes from, and returns their number. Of equal
// scores, that of the earlier list is first.
size_t choose_lists(Type type, const Merge& merge, int lists, size_t offset, SortEntry* chosen) {
  uint64_t heads[kMergedLists];
  size_t taken[kMergedLists] = {};
  const auto look_at = [&](int list) {
    if (taken[list] == merge.lengths[list]) return;
    heads[list] = record_key(type, byte_at(merge.lists[list], offset + taken[list] * kRecordBytes));
  };
  for (int list = 0; list < lists; ++list) look_at(list);
  for (size_t count = 0;; ++count) {
    int best = -1;
    for (int list = 0; list < lists; ++list) {
      if (taken[list] == merge.lengths[list]) {
        if (merge.stops_early) return count;
      } else if (best < 0 || heads[list] > heads[best]) {
        best = list;
      }
    }
    if (best < 0) return count;
    chosen[count].position = best;
    ++taken[best];
    look_at(best);
  }
}

}  // namespace

void sort_records(const UbCall& call, const uint32_t* indices, int64_t repeats, bool is_full) {
  require_in_range(call.api, "the number of repeats", repeats, 0, UINT8_MAX);
  if (!repeats) return;
  const size_t size = size_of(call.type), total = repeats * kSortedPerRepeat;
  const Range dst{call.dst, total * kRecordBytes}, index{indices, total * sizeof *indices};
  notify(&Observer::on_instruction, call.op, call.type, total);
  use_operand(Access::kRead, Pipe::kVector, call.src, total * size, call.api, "source");
  use_operand(Access::kRead, Pipe::kVector, indices, index.bytes, call.api, "tensor of indices");
  use_operand(Access::kWrite, Pipe::kVector, call.dst, dst.bytes, call.api, "destination");
  require_disjoint(call.api, dst, "the destination", {call.src, total * size}, "the source");
  require_disjoint(call.api, dst, "the destination", index, "the indices");
  // For the two bytes after a half.
  std::memset(call.dst, 0, dst.bytes);
  notify(&Observer::on_filled, call.dst, dst.bytes, true);

  const size_t count = is_full ? total : kSortedPerRepeat;
  for (size_t first = 0; first < total; first += count) {
    const SortEntry* sorted = sort_positions(call.type, byte_at(call.src, first * size), count,
                                             count, SortOrder::kOfRecords);
    for (size_t i = 0; i < count; ++i) {
      uint8_t* record = byte_at(call.dst, (first + i) * kRecordBytes);
      const size_t position = first + sorted[i].position;
      copy_element(record, byte_at(call.src, position * size), size);
      copy_element(record + kRecordBytes / 2, indices + position, sizeof *indices);
    }
  }
}

void merge_records(const UbCall& call, const Merge& merge) {
  const char* api = call.api;
  if (merge.valid_bits != 3 && merge.valid_bits != 7 && merge.valid_bits != 15) {
    fault("%s: validBit is %d, but must be 3, 7 or 15, for two, three or four lists", api,
          merge.valid_bits);
  }
  if (!merge.repeats) return;
  if (merge.repeats > 1) require_repeatable(api, merge);
  require_aligned(call.dst, api, "destination");
  const int lists = __builtin_popcount(merge.valid_bits);
  size_t repeat_bytes = 0;
  for (int list = 0; list < lists; ++list) {
    require_in_range(api, "the length of a list", merge.lengths[list], 0, 4095);
    if (merge.lengths[list]) require_aligned_to(kRecordBytes, merge.lists[list], api, "list");
    repeat_bytes += merge.lengths[list] * kRecordBytes;
  }

  MergedCounts& merged = per_block<MergedCounts>();
  SortEntry* chosen = sort_entries();
  for (int64_t repeat = 0; repeat < merge.repeats; ++repeat) {
    const size_t offset = repeat * repeat_bytes;
    for (int list = 0; list < lists; ++list) {
      if (!merge.lengths[list]) continue;
      use_piece(Access::kRead, merge.lists[list], byte_at(merge.lists[list], offset),
                merge.lengths[list] * kRecordBytes, api);
    }
    const size_t count = choose_lists(call.type, merge, lists, offset, chosen);
    if (!repeat) notify(&Observer::on_instruction, call.op, call.type, count * merge.repeats);
    for (int list = 0; list < lists; ++list) {
      require_disjoint(api, {call.dst, count * kRecordBytes * merge.repeats}, "the destination",
                       {byte_at(merge.lists[list], offset), merge.lengths[list] * kRecordBytes},
                       "a list");
    }
    uint8_t* dst = byte_at(call.dst, offset);
    if (count) use_piece(Access::kWrite, call.dst, dst, count * kRecordBytes, api);
    merged = {{}, merge.stops_early};
    for (size_t i = 0; i < count; ++i) {
      const uint32_t list = chosen[i].position;
      copy_element(dst + i * kRecordBytes,
                   byte_at(merge.lists[list], offset + merged.counts[list]++ * kRecordBytes),
                   kRecordBytes);
    }
  }
}

const uint16_t* merged_counts(const char* api) {
  const MergedCounts& merged = per_block<MergedCounts>();
  if (!merged.are_valid) {
    fault("%s needs a merge before it that has ifExhaustedSuspension set", api);
  }
  return merged.counts;
}

}  // namespace pyacl::simd
