// The type and shape of a view, as a trace shows them.
#pragma once

#include "core.h"

namespace pg {

// Of a fixed size, because every launch makes some.
struct Outline {
  static constexpr int kMostAxes = 8;

  static Outline of(const pg_view& view) {
    Outline outline{view.dtype, static_cast<int>(view.rank), {}};
    for (int axis = 0; axis < kMostAxes; ++axis) {  // Shorter than a call of memcpy.
      if (axis == outline.rank) break;
      outline.sizes[axis] = view.dims[axis];
    }
    return outline;
  }

  int dtype = -1;
  int rank = -1;  // Stays so for memory that no view describes.
  int64_t sizes[kMostAxes];
};

}  // namespace pg
