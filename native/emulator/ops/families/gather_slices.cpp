#include "ops/families/gather_slices.h"

#include "ops/framework/rules.h"

namespace emu {

Dims result_shape(const GatherOperands& given, const Slices& slices) {
  const Dims &self = given.self.layout().shape, &index = at_least_1d(given.index.layout().shape);
  if (self.empty()) return {};
  Dims shape(self.begin(), self.begin() + slices.first);
  shape.insert(shape.end(), index.begin() + slices.batch, index.begin() + slices.picks);
  shape.insert(shape.end(), self.begin() + slices.end, self.end());
  return shape;
}

Slices along(const GatherOperands& given, size_t axis) {
  return {axis, axis + 1, at_least_1d(given.index.layout().shape).size()};
}

bool has_work(const GatherOperands& given) {
  return !given.self.layout().is_empty() && !given.index.layout().is_empty();
}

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

}  // namespace emu
