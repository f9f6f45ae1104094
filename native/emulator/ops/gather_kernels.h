// The inner two loops of a gather, in a variant for each pattern of memory access.
#pragma once

#include <cstddef>
#include <cstdint>

namespace emu {

// How often a loop runs, and how many elements each round moves in each tensor.
struct Loop {
  int64_t size = 1;
  int64_t self = 0;
  int64_t index = 0;
  int64_t out = 0;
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

// Both kernels stop and return false at an index that they cannot use.
struct Method {
  bool (*fast)(const Panel&);  // Takes indices in [0, axis_size) only.
  bool (*careful)(const Panel&, bool wraps_negative);
  int64_t tile_rows;
  int64_t tile_columns;
};

Method choose_method(const Panel& panel, size_t item_size, size_t index_size, int64_t tile_elements,
                     bool avx2);

}  // namespace emu
