// The kernel for panels with one index for each dense row. It moves bytes, whatever their type.
#pragma once

#include "ops/families/gather_kernels.h"

namespace emu {

// Both stop and return false at an index outside [0, axis_size).
bool copy_rows(const Panel& panel, size_t item_size, size_t index_size);
// Writes past the cache. Each row of the result must be whole lines.
bool stream_rows(const Panel& panel, size_t item_size, size_t index_size);

}  // namespace emu
