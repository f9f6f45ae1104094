#include "ops/gather.h"

#include <algorithm>

#include "ops/gather_work.h"

namespace emu {
namespace {

constexpr uint64_t kSystemWorkspace = uint64_t{16} << 20;
constexpr uint64_t kLeastWorkspace = 512;

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  fail(ACLNN_ERR_PARAM_INVALID, parts...);
}

bool is_one_of(aclDataType dtype, std::initializer_list<aclDataType> choices) {
  return std::find(choices.begin(), choices.end(), dtype) != choices.end();
}

void check_dtypes(const Chip& chip, const Layout& self, const Layout& index, const Layout& out) {
  const bool is_950 = chip.arch == Arch::k950;
  const bool supported =
      is_one_of(self.dtype, {ACL_FLOAT, ACL_FLOAT16, ACL_DOUBLE, ACL_INT8, ACL_INT16, ACL_INT32,
                             ACL_INT64, ACL_UINT8, ACL_UINT16, ACL_UINT32, ACL_UINT64, ACL_BOOL}) ||
      (chip.is_a2_or_later() && self.dtype == ACL_BF16) ||
      (is_950 && is_one_of(self.dtype, {ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN, ACL_FLOAT8_E8M0}));
  if (!supported) {
    refuse("self has dtype ", dtype_name(self.dtype), ", but ", chip.name,
           " gathers only float16, float32, float64, ", chip.is_a2_or_later() ? "bfloat16, " : "",
           is_950 ? "float8, " : "", "bool and integers");
  }
  if (out.dtype != self.dtype) {
    refuse("out has dtype ", dtype_name(out.dtype), ", but must have that of self, ",
           dtype_name(self.dtype));
  }
  if (!index.is_empty() && !is_one_of(index.dtype, {ACL_INT32, ACL_INT64})) {
    refuse("index has dtype ", dtype_name(index.dtype), ", but must be int32 or int64");
  }
}

// A 0-d tensor counts as one of shape [1].
const Dims& at_least_1d(const Dims& dims) {
  static const Dims& one = *new Dims{1};
  return dims.empty() ? one : dims;
}

// Returns `dim` counted from the front.
size_t check_shapes(const Dims& self, int64_t dim, const Dims& index, const Dims& out) {
  for (const Dims* shape : {&self, &index}) {
    const char* name = shape == &self ? "self" : "index";
    if (shape->size() > kMaxRank) {
      refuse(name, " has rank ", shape->size(), ", but the most is ", kMaxRank);
    }
    if (*std::min_element(shape->begin(), shape->end()) < 0) {
      refuse(name, " has shape ", *shape, ", but sizes cannot be negative");
    }
  }
  const auto rank = static_cast<int64_t>(self.size());
  if (dim < -rank || dim >= rank) {
    refuse("dim is ", dim, ", but must lie in [", -rank, ", ", rank - 1, "] for self of shape ",
           self);
  }
  if (index.size() != self.size()) {
    refuse("self and index must have the same rank, but their shapes are ", self, " and ", index);
  }
  if (out != index) refuse("out has shape ", out, ", but must have that of index, ", index);

  const size_t axis = dim < 0 ? dim + rank : dim;
  if (std::find(index.begin(), index.end(), 0) != index.end()) return axis;
  if (self[axis] == 0) refuse("self of shape ", self, " has nothing to gather on axis ", axis);
  for (size_t other = 0; other < self.size(); ++other) {
    if (other == axis || index[other] <= self[other]) continue;
    refuse("index of shape ", index, " is larger than self of shape ", self, " on axis ", other,
           ". It may be larger only on axis ", axis, ", the one gathered");
  }
  return axis;
}

// Views whose effect on a device is unknown are refused too.
void check_view(const char* name, const Layout& view, bool is_output) {
  for (size_t axis = 0; axis < view.rank(); ++axis) {
    if (view.shape[axis] == 1) continue;
    if (view.strides[axis] < 0) {
      refuse(name, " has strides ", view.strides, ", but they cannot be negative; copy it first");
    }
    if (is_output && view.strides[axis] == 0) {
      refuse(name, " has strides ", view.strides, ", so its elements overlap");
    }
  }
  if (view.offset < 0) refuse(name, " has offset ", view.offset, ", but it cannot be negative");
  if (!view.is_dense() && view.end() > view.storage_elements()) {
    fail(ACLNN_ERR_INNER_NULLPTR, name, " with shape ", view.shape, ", strides ", view.strides,
         " and offset ", view.offset, " reaches outside its storage of shape ", view.storage_shape);
  }
}

// A device hands whole rows under a broadcast index to its GatherV2 kernel.
bool takes_row_shortcut(const Layout& self, size_t axis, const Layout& index) {
  return self.rank() == 2 && axis == 0 && index.strides[0] == 1 && index.strides[1] == 0 &&
         index.storage_shape.size() == 1 && index.shape[1] == self.shape[1];
}

uint64_t workspace_for(const Chip& chip, const Layout& self, size_t axis, const Layout& index,
                       const Layout& out, bool shortcut) {
  uint64_t bytes = kLeastWorkspace;
  if (!out.is_dense()) bytes += temporary_bytes(out);
  if (chip.arch == Arch::k950) return bytes + (shortcut ? 0 : kSystemWorkspace);

  if (!self.is_dense()) bytes += temporary_bytes(self);
  if (shortcut) return bytes;
  if (!index.is_dense()) bytes += temporary_bytes(index);
  if (axis + 1 < self.rank()) {
    bytes += temporary_bytes(self) + temporary_bytes(index) + temporary_bytes(out);
  }
  const bool has_v2_kernel = chip.arch == Arch::kA2 &&
                             is_one_of(self.dtype, {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_INT32});
  return bytes + (has_v2_kernel ? kSystemWorkspace : 0);
}

class GatherPlan final : public OperatorPlan {
 public:
  std::unique_ptr<Work> bind(const std::vector<std::byte*>& first) const override {
    return new_gather_work("aclnnGather", problem, first[0], first[1], first[2]);
  }

  GatherProblem problem;
};

}  // namespace

std::unique_ptr<OperatorPlan> plan_gather(const Chip& chip, const Layout& self, int64_t dim,
                                          const Layout& index, const Layout& out) {
  check_dtypes(chip, self, index, out);
  const Dims& shape = at_least_1d(index.shape);
  const size_t axis = check_shapes(at_least_1d(self.shape), dim, shape, at_least_1d(out.shape));
  auto plan = std::make_unique<GatherPlan>();
  if (index.is_empty()) return plan;
  check_view("self", self, false);
  check_view("index", index, false);
  check_view("out", out, true);

  const bool is_950 = chip.arch == Arch::k950;
  const bool shortcut = takes_row_shortcut(self, axis, index);
  const bool on_ai_cpu =
      !shortcut && (self.dtype == ACL_DOUBLE || (self.dtype == ACL_BOOL && !is_950));
  plan->workspace_bytes = workspace_for(chip, self, axis, index, out, shortcut);
  plan->cacheable = !on_ai_cpu;
  if (!chip.is_a2_or_later() && out.is_dense() && out.end() < out.storage_elements()) {
    plan->not_repeatable_because = "out ends before its storage does, which takes a copy step";
  }

  GatherProblem& problem = plan->problem;
  problem.item_size = item_size(self.dtype);
  problem.index_size = item_size(index.dtype);
  problem.axis = axis;
  problem.axis_size = at_least_1d(self.shape)[axis];
  problem.axis_stride = at_least_1d(self.strides)[axis];
  problem.wraps_negative = shortcut || (!is_950 && !on_ai_cpu);
  problem.rank = shape.size();
  for (size_t i = 0; i < shape.size(); ++i) {
    problem.loops[i] = {shape[i], i == axis ? 0 : at_least_1d(self.strides)[i],
                        at_least_1d(index.strides)[i], at_least_1d(out.strides)[i]};
  }
  return plan;
}

}  // namespace emu
