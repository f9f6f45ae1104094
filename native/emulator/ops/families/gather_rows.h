// The kernel for panels with one index for each dense row. It moves bytes, whatever their type.
#pragma once

#include "ops/families/gather_kernels.h"

namespace emu {

// Stops and returns false at an index outside [0, axis_size).
bool copy_rows(const Panel& panel, size_t item_size, size_t index_size, bool past_cache);

// Whether what a panel reads and writes is more than a CPU's caches are likely to hold.
bool overflows_cache(const Panel& panel, size_t item_size);

}  // namespace emu
