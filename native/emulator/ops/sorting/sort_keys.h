// Elements as unsigned keys in the same order, and the ways to sort those.
#pragma once

#include <algorithm>
#include <array>

#include "ops/framework/element_types.h"
#include "ops/framework/vectors.h"

namespace emu {

template <class Key>
struct Keyed {
  bool operator<(const Keyed& other) const {
    if constexpr (sizeof(Key) == 4) {
      return (uint64_t{key} << 32 | position) < (uint64_t{other.key} << 32 | other.position);
    } else {
      return key < other.key || (key == other.key && position < other.position);
    }
  }

  uint32_t position;
  Key key;
};

// A key has as many bytes as its element.
template <class Key>
using LoadKeys = void (*)(const void* first, int64_t step, int64_t count, bool descending,
                          Key* keys);

// `kInfinity` is 0 for integers.
template <class Key, class Bits, uint64_t kInfinity>
void load_keys(const void* first, int64_t step, int64_t count, bool descending, Key* keys) {
  using Word = std::make_unsigned_t<Bits>;
  constexpr Word kAll = ~Word{0} & std::numeric_limits<Word>::max(), kSign = kAll / 2 + 1;
  const Word flip = descending ? kAll : 0;
  for (int64_t i = 0; i < count; ++i) {
    const Word bits = static_cast<const Word*>(first)[i * step], magnitude = bits & kAll / 2;
    Word key = std::is_signed_v<Bits> ? bits ^ kSign : bits;
    if constexpr (kInfinity != 0) {
      key = magnitude > kInfinity ? kAll : bits & kSign ? kSign - magnitude : kSign + magnitude;
    }
    keys[i] = Word(key ^ flip);
  }
}

template <class Key>
LoadKeys<Key> key_loader(aclDataType dtype) {
  if constexpr (sizeof(Key) == 8) {
    if (dtype == ACL_DOUBLE) return vectorised<load_keys<Key, int64_t, 0x7ff0000000000000>>();
    return dtype == ACL_INT64 ? load_keys<Key, int64_t, 0> : load_keys<Key, uint64_t, 0>;
  } else {
    if (dtype == ACL_FLOAT) return vectorised<load_keys<Key, int32_t, 0x7f800000>>();
    if (dtype == ACL_FLOAT16) return vectorised<load_keys<Key, int16_t, 0x7c00>>();
    if (dtype == ACL_BF16) return vectorised<load_keys<Key, int16_t, 0x7f80>>();
    if (item_size(dtype) == 4)
      return dtype == ACL_INT32 ? load_keys<Key, int32_t, 0> : load_keys<Key, uint32_t, 0>;
    if (item_size(dtype) == 2)
      return dtype == ACL_INT16 ? load_keys<Key, int16_t, 0> : load_keys<Key, uint16_t, 0>;
    return dtype == ACL_INT8 ? load_keys<Key, int8_t, 0> : load_keys<Key, uint8_t, 0>;
  }
}

// A radix sort takes one byte of the keys at a time, from the lowest up.
using DigitCounts = std::array<uint32_t, 256>;

template <class Key>
DigitCounts count_digits(const Keyed<Key>* items, int64_t count, int digit) {
  DigitCounts counts{};
  for (int64_t i = 0; i < count; ++i) ++counts[items[i].key >> 8 * digit & 255];
  return counts;
}

// `places` has where the next item with each digit goes.
template <class Key>
void distribute(const Keyed<Key>* items, int64_t count, int digit, DigitCounts places,
                Keyed<Key>* to) {
  for (int64_t i = 0; i < count; ++i) to[places[items[i].key >> 8 * digit & 255]++] = items[i];
}

// Returns whichever of the two buffers has the result.
template <class Key>
Keyed<Key>* sort_keyed(Keyed<Key>* items, Keyed<Key>* spare, int64_t count, int digits) {
  if (count <= 16 * digits) {
    // Counting the smaller ones has no branch to mispredict.
    for (int64_t i = 0; i < count; ++i) {
      int64_t place = 0;
      for (int64_t other = 0; other < count; ++other) place += items[other] < items[i];
      spare[place] = items[i];
    }
    return spare;
  }
  for (int digit = 0; digit < digits; ++digit) {
    DigitCounts places = count_digits(items, count, digit);
    if (places[items[0].key >> 8 * digit & 255] == count) continue;
    uint32_t total = 0;
    for (uint32_t& place : places) place = std::exchange(total, total + place);
    distribute(items, count, digit, places, spare);
    std::swap(items, spare);
  }
  return items;
}

constexpr int64_t kKeyBatch = 256;

// Finds the `wanted` smallest of one batch, with a search for each. It overwrites the keys.
template <class Key>
void take_smallest(Key* keys, int64_t count, int64_t wanted, Keyed<Key>* items) {
  constexpr Key kTaken = ~Key{0};
  alignas(64) Key positions[kKeyBatch];
  for (Key i = 0; i < Key(count); ++i) positions[i] = i;
  Key taken = kTaken;
  for (int64_t found = 0; found < wanted; ++found) {
    // Whole vectors are stored, since a load of one stalls behind the store of a single lane.
    Key least = kTaken;
    for (int64_t i = 0; i < count; ++i) {
      const Key mask = -Key{positions[i] == taken};
      positions[i] |= mask;
      least = std::min(least, keys[i] |= mask);
    }
    taken = kTaken;
    for (int64_t i = 0; i < count; ++i)
      taken = std::min(taken, positions[i] | -Key{keys[i] != least});
    items[found] = {uint32_t(taken), least};
  }
}

// Puts an item in place of the largest of a heap.
template <class Key>
void replace_largest(Keyed<Key>* heap, int64_t count, Keyed<Key> item) {
  int64_t hole = 0;
  for (int64_t child = 1; child < count; hole = child, child = 2 * child + 1) {
    child += child + 1 < count && heap[child] < heap[child + 1];
    if (heap[child] < item) break;
    heap[hole] = heap[child];
  }
  heap[hole] = item;
}

}  // namespace emu
