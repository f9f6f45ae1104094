// Which elements of a block a view covers, and sets of such elements.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core.h"

namespace pg {

// Counts elements. All views of one device block have the same item size.
struct Region {
  static Region of(const pg_view& view);

  bool has_gaps() const { return !steps.empty(); }
  bool operator==(const Region& other) const {
    return begin == other.begin && end == other.end && steps == other.steps;
  }

  int64_t begin = 0;
  int64_t end = 0;
  // With gaps: the stride and size of each axis, by rising stride.
  std::vector<std::pair<int64_t, int64_t>> steps;
};

// A bit for each element.
class ElementSet {
 public:
  void add(const Region& region);
  void remove(const Region& region);
  bool intersects(const Region& region) const;
  bool is_empty() const { return count_ == 0; }

 private:
  std::vector<uint64_t> words_;
  int64_t count_ = 0;
};

}  // namespace pg
