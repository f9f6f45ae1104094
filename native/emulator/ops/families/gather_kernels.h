// The inner two loops of a gather, in a variant for each pattern of memory access.
#pragma once

#include "ops/framework/loops.h"

namespace emu {

// What becomes of an index outside [0, axis size). Unless one of these applies, it is a fault.
struct IndexRule {
  bool wraps_negative = false;
  bool gives_zeros = false;
};

struct Panel {
  const std::byte* self;
  const std::byte* index;
  std::byte* out;
  Loop rows;
  Loop columns;
  int64_t axis_size;
  int64_t axis_stride;
};

// The kernels stop and return false at an index that they cannot use.
struct Method {
  bool (*fast)(const Panel&);  // Takes indices in [0, axis_size) only.
  // If not null, the same past the cache, for panels whose rows are whole lines of the result.
  bool (*streamed)(const Panel&) = nullptr;
  bool (*careful)(const Panel&, IndexRule);
  int64_t tile_rows;
  int64_t tile_columns;
};

Method choose_method(const Panel& panel, size_t item_size, size_t index_size, int64_t tile_elements,
                     Simd simd);

}  // namespace emu
