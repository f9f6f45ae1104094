// Softmax, its logarithm, their gradients, and aclnnLogSumExp.
#include "aclnnop/aclnn_logsoftmax.h"
#include "aclnnop/aclnn_logsoftmax_backward.h"
#include "aclnnop/aclnn_logsumexp.h"
#include "aclnnop/aclnn_softmax.h"
#include "aclnnop/aclnn_softmax_backward.h"
#include "ops/framework/stages.h"
#include "ops/reductions/folds.h"

using namespace emu;

namespace {

// The sum of the exponentials is exp(peak) * rest, which keeps `rest` from overflowing.
struct Exponentials {
  explicit Exponentials(const Line& line) {
    read_line<double>(line, 0, [&](double value) { peak = std::max(peak, value); });
    read_line<double>(line, 0, [&](double value) { rest += std::exp(value - peak); });
  }

  double peak = -INFINITY, rest = 0;
};

Plan plan_softmax(const Chip& chip, const Argument& self, int64_t dim, const Argument& out,
                  bool is_log) {
  for (const Argument* tensor : {&self, &out}) check_dtype_in(kFloats, chip, *tensor);
  LinePlanner planner(chip, self.layout().shape, only_axis(self, dim));
  check_shape(out, self.layout().shape);
  planner.reads(self);
  planner.writes(out);
  return planner.finish(Reach::kAll, [=](const Line& line) {
    const Exponentials sum(line);
    const double log_rest = std::log(sum.rest);
    LineReader<double> values(line, 0);
    write_line(line, 1, [&](int64_t) {
      const double shifted = values.next() - sum.peak;
      return is_log ? shifted - log_rest : std::exp(shifted) / sum.rest;
    });
  });
}

Plan plan_softmax_backward(const Chip& chip, const Argument& grad, const Argument& result,
                           int64_t dim, const Argument& out, bool is_log) {
  LinePlanner planner(chip, grad.layout().shape, only_axis(grad, dim));
  for (const Argument* tensor : {&grad, &result, &out}) {
    check_dtype_in(kShortFloats, chip, *tensor);
    check_shape(*tensor, grad.layout().shape);
  }
  check_same_dtype(result, grad);
  planner.reads(grad);
  planner.reads(result);
  planner.writes(out);
  return planner.finish(Reach::kAll, [=](const Line& line) {
    double total = 0;
    LineReader<double> weights(line, 1), grads(line, 0), results(line, 1);
    read_line<double>(line, 0,
                      [&](double each) { total += is_log ? each : each * weights.next(); });
    write_line(line, 2, [&](int64_t) {
      const double each = grads.next(), y = results.next();
      return is_log ? each - std::exp(y) * total : y * (each - total);
    });
  });
}

Plan plan_log_sum_exp(const Chip& chip, const Argument& self, const aclIntArray* dims, bool keepdim,
                      const Argument& out) {
  const ReducedAxes axes(self, dims, keepdim);
  check_dtype_in(kReals & ~set_of(ACL_DOUBLE), chip, self);
  check_dtype_in(kShortFloats, chip, out);
  return plan_fold(chip, self, axes, {&out}).finish(Reach::kAll, [](const Line& line) {
    const Exponentials sum(line);
    bool has_nan = false;
    if (std::isinf(sum.peak)) read_line<double>(line, 0, [&](double x) { has_nan |= x != x; });
    line.give(1, std::isinf(sum.peak) && !has_nan ? sum.peak : sum.peak + std::log(sum.rest));
  });
}

}  // namespace

EMU_OPERATOR(aclnnSoftmax, (const aclTensor* self, int64_t dim, aclTensor* out), plan_softmax,
             Input{"self", self}, dim, Output{"out", out}, false)
EMU_OPERATOR(aclnnLogSoftmax, (const aclTensor* self, int64_t dim, aclTensor* out), plan_softmax,
             Input{"self", self}, dim, Output{"out", out}, true)
EMU_OPERATOR(aclnnSoftmaxBackward,
             (const aclTensor* gradOutput, const aclTensor* output, int64_t dim, aclTensor* out),
             plan_softmax_backward, Input{"gradOutput", gradOutput}, Input{"output", output}, dim,
             Output{"out", out}, false)
EMU_OPERATOR(aclnnLogSoftmaxBackward,
             (const aclTensor* gradOutput, const aclTensor* output, int64_t dim, aclTensor* out),
             plan_softmax_backward, Input{"gradOutput", gradOutput}, Input{"output", output}, dim,
             Output{"out", out}, true)
EMU_OPERATOR(aclnnLogSumExp,
             (const aclTensor* self, const aclIntArray* dim, bool keepDim, aclTensor* out),
             plan_log_sum_exp, Input{"self", self}, dim, keepDim, Output{"out", out})
