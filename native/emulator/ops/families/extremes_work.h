// Searches for extremes in chunks, which may also cut the reduced axis.
#pragma once

#include "ops/families/extremes_kernels.h"
#include "ops/framework/conversions.h"
#include "ops/framework/loops.h"

namespace emu {

// At each position of the loops, the extreme of `length` elements that lie `stride` apart.
struct ExtremesProblem {
  Nest nest;  // Its `index` moves in the positions that are written.
  int64_t length;
  int64_t stride;
  Extreme which;
  bool has_values = true;  // Else `out` is null.
  ExtremesKernels kernels;
  Conversion store_positions;
  int64_t item_size;
  int64_t index_size;
};

std::unique_ptr<Work> new_extremes_work(const char* name, const ExtremesProblem& problem,
                                        const std::byte* self, std::byte* out, std::byte* indices);

}  // namespace emu
