// The squared and the absolute error, and their gradients.
#include "aclnnop/aclnn_l1_loss.h"
#include "aclnnop/aclnn_l1_loss_backward.h"
#include "aclnnop/aclnn_mse_loss.h"
#include "aclnnop/aclnn_mse_loss_backward.h"
#include "ops/framework/stages.h"
#include "ops/reductions/folds.h"

using namespace emu;

namespace {

enum LossReduction : int64_t { kEachLoss, kMeanLoss, kSummedLoss };

void check_loss_reduction(int64_t reduction) {
  if (reduction >= kEachLoss && reduction <= kSummedLoss) return;
  refuse("reduction is ", reduction, ", but must be 0 (none), 1 (mean) or 2 (sum)");
}

Plan plan_error(const Chip& chip, const Argument& self, const Argument& target, int64_t reduction,
                const Argument& out, bool is_squared) {
  for (const Argument* tensor : {&self, &target, &out}) {
    check_dtype_in(kShortFloats | (is_squared ? 0 : set_of(ACL_INT64)), chip, *tensor);
    check_rank(*tensor);
  }
  check_cast(promote(self.layout().dtype, target.layout().dtype), out);
  check_loss_reduction(reduction);
  const Dims shape = broadcast_shape({&self, &target});
  const bool is_each = reduction == kEachLoss;
  is_each ? check_shape(out, shape) : check_result_shape(out, {});
  LinePlanner planner(chip, shape);
  planner.reads(self);
  planner.reads(target);
  is_each ? planner.writes(out) : planner.writes_one_each(out);
  planner.keys({reduction});
  return planner.finish(is_each ? Reach::kOwn : Reach::kAll, [=](const Line& line) {
    LineReader<double> values(line, 0), targets(line, 1);
    const auto next_loss = [&](int64_t) {
      const double error = values.next() - targets.next();
      return is_squared ? error * error : std::abs(error);
    };
    if (is_each) return write_line(line, 2, next_loss);
    double total = 0;
    for (int64_t at = 0; at < line.size(); ++at) total += next_loss(at);
    line.give(2, reduction == kMeanLoss ? total / double(line.size()) : total);
  });
}

Plan plan_error_backward(const Chip& chip, const Argument& grad, const Argument& self,
                         const Argument& target, int64_t reduction, const Argument& out,
                         bool is_squared) {
  for (const Argument* tensor : {&grad, &self, &target, &out}) {
    check_dtype_in(kShortFloats, chip, *tensor);
    check_rank(*tensor);
    if (is_squared && tensor != &out) check_same_dtype(*tensor, self);
  }
  check_loss_reduction(reduction);
  check_shape(out, broadcast_shape({&grad, &self, &target}));
  LinePlanner planner(chip, out.layout().shape);
  for (const Argument* input : {&grad, &self, &target}) planner.reads(*input);
  planner.writes(out);
  planner.keys({reduction});
  const double count = reduction == kMeanLoss ? self.layout().elements() : 1;
  return planner.finish(Reach::kOwn, [=](const Line& line) {
    LineReader<double> grads(line, 0), values(line, 1), targets(line, 2);
    write_line(line, 3, [&](int64_t) {
      const double error = values.next() - targets.next();
      return grads.next() * (is_squared ? 2 * error : (error > 0) - (error < 0)) / count;
    });
  });
}

}  // namespace

EMU_OPERATOR(aclnnMseLoss,
             (const aclTensor* self, const aclTensor* target, int64_t reduction, aclTensor* out),
             plan_error, Input{"self", self}, Input{"target", target}, reduction,
             Output{"out", out}, true)
EMU_OPERATOR(aclnnMseLossBackward,
             (const aclTensor* gradOutput, const aclTensor* self, const aclTensor* target,
              int64_t reduction, aclTensor* out),
             plan_error_backward, Input{"gradOutput", gradOutput}, Input{"self", self},
             Input{"target", target}, reduction, Output{"out", out}, true)
EMU_OPERATOR(aclnnL1Loss,
             (const aclTensor* self, const aclTensor* target, int64_t reduction, aclTensor* out),
             plan_error, Input{"self", self}, Input{"target", target}, reduction,
             Output{"out", out}, false)
EMU_OPERATOR(aclnnL1LossBackward,
             (const aclTensor* gradOutput, const aclTensor* self, const aclTensor* target,
              int64_t reduction, aclTensor* gradInput),
             plan_error_backward, Input{"gradOutput", gradOutput}, Input{"self", self},
             Input{"target", target}, reduction, Output{"gradInput", gradInput}, false)
