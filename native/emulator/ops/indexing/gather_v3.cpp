// aclnnGatherV3: a slice of self for each index, with batch axes.
#include "aclnnop/aclnn_gather_v3.h"
#include "ops/families/gather_slices.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

// Returns `batch_dims` counted from the front.
size_t check_batch_dims(const GatherOperands& given, size_t axis, int64_t batch_dims) {
  const Dims &self = given.self.layout().shape, &index = given.index.layout().shape;
  const auto rank = static_cast<int64_t>(index.size());
  if (batch_dims < -rank || batch_dims > rank) {
    refuse("batchDims is ", batch_dims, ", but must lie in [", -rank, ", ", rank,
           "] for index of shape ", index);
  }
  const size_t batch = batch_dims < 0 ? batch_dims + rank : batch_dims;
  if (batch > axis) {
    refuse("batchDims is ", batch_dims, ", but the gathered axis, ", axis,
           ", must come after the batch axes");
  }
  if (!std::equal(index.begin(), index.begin() + batch, self.begin())) {
    refuse("batchDims is ", batch_dims, ", so the first ", batch, " sizes of self ", self,
           " and index ", index, " must agree");
  }
  return batch;
}

std::unique_ptr<OperatorPlan> plan_gather_v3(const Chip& chip, const Argument& self, int64_t dim,
                                             const Argument& index, int64_t batch_dims,
                                             int64_t mode, const Argument& out) {
  abi::require_release_9();
  const GatherOperands given{chip, self, index, out};
  check_dtype(chip, given.self, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128, ACL_BF16});
  check_operands(given);
  const size_t axis = check_dim(dim, given.self);
  if (!chip.traits().is_regbase && (dim != 0 || batch_dims != 0 || mode != 1)) {
    refuse("dim, batchDims and mode are ", dim, ", ", batch_dims, " and ", mode, ", but on ",
           chip.name, " they must be 0, 0 and 1");
  }
  const size_t batch = check_batch_dims(given, axis, batch_dims);
  const Slices slices{axis, axis + 1, given.index.layout().rank(), batch};
  check_shape(given.out, result_shape(given, slices));
  auto plan = std::make_unique<GatherPlan>();
  plan->unkeyed = axis * kMaxRank + batch;
  if (has_work(given)) start_slices(*plan, given, slices).rule = zeros_on_950(chip, false);
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnGatherV3,
             (const aclTensor* self, int64_t dim, const aclTensor* index, int64_t batch_dims,
              int64_t mode, aclTensor* out),
             plan_gather_v3, Input{"self", self}, dim, Input{"index", index}, batch_dims, mode,
             Output{"out", out})
