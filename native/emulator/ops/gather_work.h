// Runs a gather that is given as a nest of loops, in chunks.
#pragma once

#include <array>

#include "device/work.h"
#include "ops/gather_kernels.h"

namespace emu {

constexpr size_t kMaxRank = 8;

// At each position of the loops, out = self[index * axis_stride].
struct GatherProblem {
  size_t item_size = 0;
  size_t index_size = 0;
  size_t axis = 0;
  int64_t axis_size = 0;
  int64_t axis_stride = 0;
  bool wraps_negative = false;
  size_t rank = 0;
  std::array<Loop, kMaxRank> loops;
};

std::unique_ptr<Work> new_gather_work(const char* name, const GatherProblem& problem,
                                      const std::byte* self, const std::byte* index,
                                      std::byte* out);

}  // namespace emu
