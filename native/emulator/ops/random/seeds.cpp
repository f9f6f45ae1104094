#include "ops/random/seeds.h"

#include <atomic>

#include "abi/guard.h"
#include "aclnnop/aclnn_set_pytorch_random.h"

namespace emu {
namespace {

std::atomic<bool> imitates_torch{false};

}  // namespace

LinePlanner Seed::planner(const Chip& chip, const Dims& shape, std::vector<bool> is_along) const {
  LinePlanner planner(chip, shape, std::move(is_along));
  planner.keys({int64_t(seed_), int64_t(offset_), imitates_torch});
  for (const Argument* tensor : tensors_) {
    if (!tensor) continue;
    check_dtype_in(set_of(ACL_INT64), chip, *tensor);
    single_element(*tensor);
    planner.reads_whole(*tensor);
  }
  return planner;
}

uint64_t imitated_threads(const Chip& chip, const Layout& out) {
  const bool imitates = imitates_torch && chip.traits().is_regbase && out.dtype != ACL_DOUBLE;
  return imitates ? Draws::threads_for(out.elements()) : 0;
}

void check_probability(const char* name, double value) {
  if (!(value >= 0 && value <= 1)) refuse(name, " is ", value, ", but must lie in [0, 1]");
}

}  // namespace emu

aclnnStatus aclnnSetPytorchRandom(int32_t pytorchRandom) {
  return emu::abi::guarded(__func__, [&] {
    if (pytorchRandom != 0 && pytorchRandom != 1) {
      emu::refuse("pytorchRandom is ", pytorchRandom, ", but must be 0 or 1");
    }
    emu::imitates_torch = pytorchRandom;
  });
}
