#include "simd/sorting/keys.h"

#include <algorithm>

namespace pyacl::simd {

uint64_t sort_key(Type type, const void* element) {
  const size_t size = size_of(type);
  uint64_t bits = 0;
  size == 4 ? std::memcpy(&bits, element, 4) : std::memcpy(&bits, element, size);
  const uint64_t sign = 1ull << (8 * size - 1), magnitude = bits & ~sign;
  if (type & kIntegers) return type & kSigned ? bits ^ sign : bits;
  const uint64_t infinity = type == kFloat ? 0x7f800000 : type == kHalf ? 0x7c00 : 0x7f80;
  if (magnitude > infinity) return kNanKey;
  return bits & sign ? sign - magnitude : sign + magnitude;
}

uint64_t record_key(Type type, const void* score) {
  const uint64_t key = sort_key(type, score);
  const bool is_negative = *byte_at(score, size_of(type) - 1) >> 7;
  return key == kNanKey && is_negative && this_block().arch == 3510 ? 0 : key;
}

SortEntry* sort_entries() {
  struct Room {
    Room() {}  // Leaves the pages untouched.
    SortEntry entries[kMostSorted];
  };
  return emu::per_thread<Room>().entries;
}

SortEntry* sort_positions(Type type, const void* values, size_t count, size_t wanted,
                          SortOrder order) {
  if (count > kMostSorted) fault("the emulator sorts at most %zu elements at once", kMostSorted);
  SortEntry* entries = sort_entries();
  const size_t size = size_of(type);
  const bool of_records = order == SortOrder::kOfRecords;
  const bool puts_nan_first = order == SortOrder::kAscendingAfterNan && !(type & kIntegers);
  for (size_t i = 0; i < count; ++i) {
    const uint8_t* value = byte_at(values, i * size);
    const uint64_t key = of_records ? record_key(type, value) : sort_key(type, value);
    entries[i] = {of_records || order == SortOrder::kDescending ? ~key : key + puts_nan_first,
                  uint32_t(i)};
  }
  const auto is_before = [](const SortEntry& a, const SortEntry& b) {
    return a.key != b.key ? a.key < b.key : a.position < b.position;
  };
  if (wanted < count) std::nth_element(entries, entries + wanted, entries + count, is_before);
  std::sort(entries, entries + wanted, is_before);
  return entries;
}

}  // namespace pyacl::simd
