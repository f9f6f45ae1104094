// Where a random operator gets its seed and offset: from its call, or from tensors. Those are read
// each time that it runs, so a graph can draw new numbers at each launch.
#pragma once

#include "ops/framework/dtype_sets.h"
#include "ops/framework/lines.h"
#include "ops/random/philox.h"

namespace emu {

class Seed {
 public:
  Seed(uint64_t seed, uint64_t offset) : seed_(seed), offset_(offset) {}
  // `offset` is added to that in the tensor.
  Seed(const Argument& seed, const Argument& base, uint64_t offset)
      : tensors_{&seed, &base}, offset_(offset) {}

  // The seed's tensors are the operator's first. Only stage one may call this.
  LinePlanner planner(const Chip& chip, const Dims& shape, std::vector<bool> is_along = {}) const;

  // `threads` is as for Draws.
  Draws draws(const Line& line, uint64_t threads = 0) const {
    if (!tensors_[0]) return {seed_, offset_, threads};
    return {*line.whole<uint64_t>(0), *line.whole<uint64_t>(1) + offset_, threads};
  }

 private:
  const Argument* tensors_[2] = {};
  uint64_t seed_ = 0, offset_;
};

// Planners that take the parts of a Seed, and hand that to `kPlan` with the other parameters.
template <auto kPlan>
constexpr auto kSeeded = [](const Chip& chip, uint64_t seed, uint64_t offset, const auto&... rest) {
  return kPlan(chip, Seed(seed, offset), rest...);
};
template <auto kPlan>
constexpr auto kSeededByTensors =
    [](const Chip& chip, const Argument& seed, const Argument& base, uint64_t offset,
       const auto&... rest) { return kPlan(chip, Seed(seed, base, offset), rest...); };

// The threads of the grid if the chip now draws `out` as torch does on a GPU, and else 0.
uint64_t imitated_threads(const Chip& chip, const Layout& out);

void check_probability(const char* name, double value);

}  // namespace emu
