// Which bytes a view covers, and sets of such bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core.h"

namespace pg {

// What a view's elements take without gaps.
inline int64_t dense_bytes(const pg_view& view) {
  int64_t bytes = view.item_size;
  for (int64_t axis = 0; axis < view.rank; ++axis) bytes *= view.dims[axis];
  return bytes;
}

// In addresses, so that views of different blocks over the same memory can be compared.
struct Region {
  static Region of(const void* start, size_t bytes) {
    const auto begin = reinterpret_cast<uintptr_t>(start);
    return {begin, begin + bytes, 1, {}};
  }
  // `base` is where the view's block starts.
  static Region of(const void* base, const pg_view& view);

  bool has_gaps() const { return !steps.empty(); }
  [[gnu::always_inline]] bool operator==(const Region& other) const {
    if (begin != other.begin || end != other.end) return false;
    return has_gaps() ? item_size == other.item_size && steps == other.steps : !other.has_gaps();
  }
  // False only if the two surely have no byte in common.
  bool may_overlap(const Region& other) const {
    return std::max(begin, other.begin) < std::min(end, other.end) &&
           (!(has_gaps() || other.has_gaps()) || !interleaves(other));
  }
  bool spans(const Region& other) const { return begin <= other.begin && other.end <= end; }
  // True only if it surely has every byte of the other.
  bool covers(const Region& other) const { return has_gaps() ? *this == other : spans(other); }

  uintptr_t begin = 0;
  uintptr_t end = 0;
  int item_size = 1;
  // With gaps: the stride in bytes and the size of each axis, by rising stride.
  std::vector<std::pair<int64_t, int64_t>> steps;

 private:
  bool interleaves(const Region& other) const;
};

// The elements of one region, with a bit for each. Touching a byte touches its element.
class ElementSet {
 public:
  explicit ElementSet(const Region& region);

  void remove(const Region& region);
  bool intersects(const Region& region) const;
  bool is_empty() const { return count_ == 0; }
  const Region& hull() const { return hull_; }

 private:
  template <class Visit>
  void visit_words(const Region& region, Visit visit) const;

  Region hull_;
  std::vector<uint64_t> words_;
  int64_t count_ = 0;
};

}  // namespace pg
