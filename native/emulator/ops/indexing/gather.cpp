// aclnnGather: one element of self for each index, along one axis.
#include "aclnnop/aclnn_gather.h"
#include "ops/families/gather_plan.h"
#include "ops/framework/rules.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

constexpr uint64_t kSystemWorkspace = uint64_t{16} << 20;

// Returns `dim` counted from the front.
size_t check_shapes(const GatherOperands& given, int64_t dim) {
  check_rank(given.self);
  check_rank(given.index);
  const size_t axis = check_dim(dim, given.self);
  const Dims& self = at_least_1d(given.self.layout().shape);
  const Dims& index = at_least_1d(given.index.layout().shape);
  const Dims& out = at_least_1d(given.out.layout().shape);
  if (index.size() != self.size()) {
    refuse("self and index must have the same rank, but their shapes are ", self, " and ", index);
  }
  if (out != index) refuse("out has shape ", out, ", but must have that of index, ", index);

  if (given.index.layout().is_empty()) return axis;
  if (self[axis] == 0) refuse("self of shape ", self, " has nothing to gather on axis ", axis);
  for (size_t other = 0; other < self.size(); ++other) {
    if (other == axis || index[other] <= self[other]) continue;
    refuse("index of shape ", index, " is larger than self of shape ", self, " on axis ", other,
           ". It may be larger only on axis ", axis, ", the one gathered");
  }
  return axis;
}

// A device hands whole rows under a broadcast index to its GatherV2 kernel.
bool takes_row_shortcut(const Layout& self, size_t axis, const Layout& index) {
  return self.rank() == 2 && axis == 0 && index.strides[0] == 1 && index.strides[1] == 0 &&
         index.storage_shape.size() == 1 && index.shape[1] == self.shape[1];
}

// What the kernels that gather single elements need, beyond dense copies of their tensors.
uint64_t element_kernel_workspace(const GatherOperands& given, size_t axis) {
  if (given.chip.traits().is_regbase) return kSystemWorkspace;
  const Layout& self = given.self.layout();
  const bool has_v2_kernel = given.chip.arch == Arch::kA2 &&
                             is_one_of(self.dtype, {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_INT32});
  uint64_t bytes = has_v2_kernel ? kSystemWorkspace : 0;
  if (axis + 1 < self.rank()) {
    bytes += temporary_bytes(self) + temporary_bytes(given.index.layout()) +
             temporary_bytes(given.out.layout());
  }
  return bytes;
}

std::unique_ptr<OperatorPlan> plan_gather(const Chip& chip, const Argument& self_tensor,
                                          int64_t dim, const Argument& index_tensor,
                                          const Argument& out) {
  const GatherOperands given{chip, self_tensor, index_tensor, out};
  const Layout &self = given.self.layout(), &index = given.index.layout();
  check_dtype(chip, given.self, {ACL_DOUBLE, ACL_INT16, ACL_UINT16, ACL_UINT32, ACL_UINT64},
              {ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN, ACL_FLOAT8_E8M0});
  check_same_dtype(given.out, given.self);
  if (!index.is_empty()) check_index_dtype(given.index);
  auto plan = std::make_unique<GatherPlan>();
  const size_t axis = check_shapes(given, dim);
  plan->attributes = {dim};
  if (index.is_empty()) return plan;

  GatherProblem& problem = plan->start(given);
  const Dims& strides = at_least_1d(self.strides);
  problem.first_axis = axis;
  problem.axes = {{at_least_1d(self.shape)[axis], strides[axis]}};
  for (size_t i = 0; i < strides.size(); ++i) {
    problem.nest.add({problem.index_shape[i], i == axis ? 0 : strides[i], problem.index_strides[i],
                      at_least_1d(given.out.layout().strides)[i]});
  }
  problem.nest.merge();

  const bool is_950 = chip.traits().is_regbase;
  if (takes_row_shortcut(self, axis, index)) {
    // The 950 would give zeros out of range, but no caller of aclnnGather can count on this path.
    plan->choose_rule(given, {true, false});
    // The broadcast index is not made dense.
    if (!is_950 && !index.is_dense()) plan->workspace_bytes -= temporary_bytes(index);
    return plan;
  }
  const bool on_ai_cpu = self.dtype == ACL_DOUBLE || (self.dtype == ACL_BOOL && !is_950);
  problem.rule.wraps_negative = !is_950 && !on_ai_cpu;
  plan->cacheable = !on_ai_cpu;
  plan->workspace_bytes += element_kernel_workspace(given, axis);
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnGather,
             (const aclTensor* self, int64_t dim, const aclTensor* index, aclTensor* out),
             plan_gather, Input{"self", self}, dim, Input{"index", index}, Output{"out", out})
