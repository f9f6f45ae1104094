#include "ops/gather_plan.h"
#include "ops/rules.h"

namespace emu {
namespace {

// Which axes make up the result: self[:first] + index[batch:picks] + self[end:].
struct Slices {
  size_t first;
  size_t end;
  size_t picks;
  size_t batch = 0;
};

Dims result_shape(const GatherOperands& given, const Slices& slices) {
  const Dims &self = given.self.layout().shape, &index = at_least_1d(given.index.layout().shape);
  if (self.empty()) return {};
  Dims shape(self.begin(), self.begin() + slices.first);
  shape.insert(shape.end(), index.begin() + slices.batch, index.begin() + slices.picks);
  shape.insert(shape.end(), self.begin() + slices.end, self.end());
  return shape;
}

// Here a 0-d index counts as one of shape [1].
Slices along(const GatherOperands& given, size_t axis) {
  return {axis, axis + 1, at_least_1d(given.index.layout().shape).size()};
}

bool has_work(const GatherOperands& given) {
  return !given.self.layout().is_empty() && !given.index.layout().is_empty();
}

// The shape of out must have been checked.
GatherProblem& start_slices(GatherPlan& plan, const GatherOperands& given, const Slices& slices) {
  GatherProblem& problem = plan.start(given);
  const Layout& self = given.self.layout();
  if (self.rank() == 0) {
    problem.axes = {{1, 1}};
    return problem;
  }
  problem.first_axis = slices.first;
  auto out_stride = given.out.layout().strides.begin();
  for (size_t i = 0; i < slices.first; ++i) {
    const int64_t index_stride = i < slices.batch ? problem.index_strides[i] : 0;
    problem.nest.add({self.shape[i], self.strides[i], index_stride, *out_stride++});
  }
  for (size_t i = slices.batch; i < slices.picks; ++i) {
    problem.nest.add({problem.index_shape[i], 0, problem.index_strides[i], *out_stride++});
  }
  for (size_t i = slices.first; i < self.rank(); ++i) {
    if (i < slices.end) {
      problem.axes.push_back({self.shape[i], self.strides[i]});
    } else {
      problem.nest.add({self.shape[i], self.strides[i], 0, *out_stride++});
    }
  }
  problem.nest.merge();
  return problem;
}

void check_operands(const GatherOperands& given) {
  check_same_dtype(given.out, given.self);
  check_index_dtype(given.index);
  check_rank(given.self);
  check_rank(given.index);
}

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

}  // namespace

std::unique_ptr<OperatorPlan> plan_gather_v2(const GatherOperands& given, int64_t dim) {
  check_dtype(given.chip, given.self, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128},
              {ACL_UINT16});
  check_operands(given);
  const Slices slices = along(given, check_dim(dim, given.self));
  check_shape(given.out, result_shape(given, slices));
  auto plan = std::make_unique<GatherPlan>();
  plan->attributes = {dim};
  if (!has_work(given)) return plan;
  start_slices(*plan, given, slices);
  plan->choose_rule(given, zeros_on_950(given.chip, true));
  return plan;
}

std::unique_ptr<OperatorPlan> plan_gather_v3(const GatherOperands& given, int64_t dim,
                                             int64_t batch_dims, int64_t mode) {
  check_dtype(given.chip, given.self,
              {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128, ACL_BF16});
  check_operands(given);
  const size_t axis = check_dim(dim, given.self);
  if (!given.chip.traits().is_regbase && (dim != 0 || batch_dims != 0 || mode != 1)) {
    refuse("dim, batchDims and mode are ", dim, ", ", batch_dims, " and ", mode, ", but on ",
           given.chip.name, " they must be 0, 0 and 1");
  }
  const size_t batch = check_batch_dims(given, axis, batch_dims);
  const Slices slices{axis, axis + 1, given.index.layout().rank(), batch};
  check_shape(given.out, result_shape(given, slices));
  auto plan = std::make_unique<GatherPlan>();
  plan->unkeyed = axis * kMaxRank + batch;
  if (has_work(given)) start_slices(*plan, given, slices).rule = zeros_on_950(given.chip, false);
  return plan;
}

std::unique_ptr<OperatorPlan> plan_index_select(const GatherOperands& given, int64_t dim) {
  const Layout &self = given.self.layout(), &index = given.index.layout();
  check_selectable(given);
  check_operands(given);
  if (index.rank() > 1) refuse("index has shape ", index.shape, ", but must be 0-d or 1-D");
  const Slices slices = along(given, check_dim(dim, given.self));
  const Dims shape = result_shape(given, slices);
  if (self.storage_elements() != 0 && index.storage_elements() != 0) check_shape(given.out, shape);
  auto plan = std::make_unique<GatherPlan>();
  plan->attributes = {dim};
  if (!has_work(given)) return plan;
  check_shape(given.out, shape, ACLNN_ERR_INNER_NULLPTR);
  start_slices(*plan, given, slices);
  plan->choose_rule(given, zeros_on_950(given.chip, false));
  return plan;
}

std::unique_ptr<OperatorPlan> plan_embedding(const GatherOperands& given) {
  const Dims &weight = given.self.layout().shape, &index = given.index.layout().shape;
  const Dims& out = given.out.layout().shape;
  check_dtype(given.chip, given.self, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128});
  check_operands(given);
  check_rank(given.out);
  if (out.size() != index.size() + 1 || !std::equal(index.begin(), index.end(), out.begin())) {
    refuse("out has shape ", out, ", but must have that of indices, ", index,
           ", and one more axis");
  }
  auto plan = std::make_unique<GatherPlan>();
  if (!has_work(given)) return plan;
  // A device checks neither of these. A later step of stage one fails.
  if (weight.size() != 2) {
    fail(ACLNN_ERR_INNER_NULLPTR, "weight has shape ", weight, ", but must be 2-D");
  }
  const Slices slices{0, 1, index.size()};
  check_shape(given.out, result_shape(given, slices), ACLNN_ERR_INNER_NULLPTR);
  start_slices(*plan, given, slices);
  plan->choose_rule(given, {});
  return plan;
}

std::unique_ptr<OperatorPlan> plan_gather_nd(const GatherOperands& given, bool wraps_negative) {
  const Layout &self = given.self.layout(), &index = given.index.layout();
  check_dtype(given.chip, given.self, {},
              {ACL_DOUBLE, ACL_INT16, ACL_UINT16, ACL_UINT32, ACL_UINT64});
  check_operands(given);
  if (self.rank() == 0 || index.rank() == 0) {
    refuse("self and indices have shapes ", self.shape, " and ", index.shape,
           ", but neither can be 0-d");
  }
  const auto coordinates = static_cast<size_t>(index.shape.back());
  if (coordinates < 1 || coordinates > self.rank()) {
    refuse("indices has shape ", index.shape, ", but its last size must lie in [1, ", self.rank(),
           "] for self of shape ", self.shape);
  }
  const Slices slices{0, coordinates, index.rank() - 1};
  check_shape(given.out, result_shape(given, slices));
  auto plan = std::make_unique<GatherPlan>();
  plan->attributes = {wraps_negative};
  if (!has_work(given)) return plan;
  start_slices(*plan, given, slices).rule = zeros_on_950(given.chip, wraps_negative);
  return plan;
}

}  // namespace emu
