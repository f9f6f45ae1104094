// aclnnNLLLoss, aclnnNLLLoss2d and their gradients: a weighted gather of one class in each row.
#include "aclnnop/aclnn_nll_loss.h"
#include "aclnnop/aclnn_nll_loss2d.h"
#include "aclnnop/aclnn_nll_loss2d_backward.h"
#include "aclnnop/aclnn_nll_loss_backward.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

enum LossReduction { kEachLoss, kMeanLoss, kSumOfLosses };

// Calls `visit` with the row, the class and its weight, for each target that is not ignored.
void for_targets(Run& run, const View& target, const View& weight, int64_t ignored,
                 const std::function<void(int64_t, int64_t, double)>& visit) {
  const Dims classes = run.integers(target);
  const std::vector<double> weights = run.reals(weight);
  const int64_t count = weights.size();
  for (size_t row = 0; row < classes.size(); ++row) {
    const int64_t chosen = classes[row];
    if (chosen == ignored) continue;
    if (chosen < 0 || chosen >= count) run.bad_index(target, row, chosen, target.rank() > 0, count);
    visit(row, chosen, weights[chosen]);
  }
}

size_t class_axis(const Layout& scores) { return scores.rank() > 1; }

View class_in(const View& scores, int64_t row, int64_t chosen) {
  const size_t axis = class_axis(scores);
  View single = scores.narrowed(axis, chosen, 1).element();
  single.offset += scores.without(axis).offsets({row})[0];
  return single;
}

// `losses` is the result or its gradient.
void check_loss(const Chip& chip, bool is_2d, const Argument& self, const Argument& target,
                const Argument& weight, int64_t reduction, const Argument& losses,
                const Argument& total) {
  check_float(chip, self);
  check_same_dtype(weight, self);
  check_dtype_among(chip, target, {ACL_INT64, ACL_INT32, ACL_UINT8});
  if (reduction < kEachLoss || reduction > kSumOfLosses) {
    refuse("reduction is ", reduction, "; pass 0 for none, 1 for the mean or 2 for the sum");
  }
  check_rank_between(self, is_2d ? 4 : 1, is_2d ? 4 : 2);
  Dims rows = self.layout().shape;
  const auto classes = rows.begin() + class_axis(self.layout());
  check_shape(weight, {*classes});
  rows.erase(classes);
  check_shape(target, rows);
  check_result_shape(losses, reduction == kEachLoss ? rows : Dims{});
  check_result_shape(total, {});
}

Composite plan_loss(const Chip& chip, bool is_2d, const Argument& self, const Argument& target,
                    const Argument& weight, int64_t reduction, int64_t ignored, const Argument& out,
                    const Argument& total_out) {
  check_loss(chip, is_2d, self, target, weight, reduction, out, total_out);
  for (const Argument* tensor : {&out, &total_out}) check_float(chip, *tensor);
  auto plan = new_composite(chip, {reduction, ignored});
  const View scores = plan->input(self), classes = plan->input(target),
             weights = plan->input(weight), result = plan->output(out),
             total = plan->output(total_out);
  plan->run([=](Run& run) {
    std::vector<double> losses(result.elements()), sum(1);
    for_targets(run, classes, weights, ignored, [&](int64_t row, int64_t chosen, double scale) {
      losses[reduction == kEachLoss ? row : 0] -=
          scale * run.reals(class_in(scores, row, chosen))[0];
      sum[0] += scale;
    });
    if (reduction == kMeanLoss) losses[0] /= sum[0];
    run.store(result, losses);
    run.store(total, sum);
  });
  return plan;
}

Composite plan_loss_backward(const Chip& chip, bool is_2d, const Argument& grad,
                             const Argument& self, const Argument& target, const Argument& weight,
                             int64_t reduction, int64_t ignored, const Argument& total_weight,
                             const Argument& out) {
  check_loss(chip, is_2d, self, target, weight, reduction, grad, total_weight);
  for (const Argument* tensor : {&grad, &total_weight}) check_same_dtype(*tensor, self);
  check_float(chip, out);
  check_shape(out, self.layout().shape);
  auto plan = new_composite(chip, {reduction, ignored});
  if (self.layout().is_empty()) return plan;

  const View slopes = plan->input(grad), classes = plan->input(target),
             weights = plan->input(weight), total = plan->input(total_weight),
             result = plan->output(out);
  plan->fill(result, zero_scalar());
  plan->run([=](Run& run) {
    const std::vector<double> slope = run.reals(slopes);
    const double divisor = reduction == kMeanLoss ? run.reals(total)[0] : 1;
    for_targets(run, classes, weights, ignored, [&](int64_t row, int64_t chosen, double scale) {
      const double value = -scale * slope[reduction == kEachLoss ? row : 0] / divisor;
      run.store(class_in(result, row, chosen), std::vector{value});
    });
  });
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnNLLLoss,
             (const aclTensor* self, const aclTensor* target, const aclTensor* weight,
              int64_t reduction, int64_t ignore_index, aclTensor* out, aclTensor* total_weight_out),
             plan_loss, false, Input{"self", self}, Input{"target", target},
             Input{"weight", weight}, reduction, ignore_index, Output{"out", out},
             Output{"totalWeightOut", total_weight_out})

EMU_OPERATOR(aclnnNLLLoss2d,
             (const aclTensor* self, const aclTensor* target, const aclTensor* weight,
              int64_t reduction, int64_t ignore_index, aclTensor* out, aclTensor* total_weight_out),
             plan_loss, true, Input{"self", self}, Input{"target", target}, Input{"weight", weight},
             reduction, ignore_index, Output{"out", out},
             Output{"totalWeightOut", total_weight_out})

EMU_OPERATOR(aclnnNLLLossBackward,
             (const aclTensor* grad_output, const aclTensor* self, const aclTensor* target,
              const aclTensor* weight, int64_t reduction, int64_t ignore_index,
              const aclTensor* total_weight, aclTensor* out),
             plan_loss_backward, false, Input{"gradOutput", grad_output}, Input{"self", self},
             Input{"target", target}, Input{"weight", weight}, reduction, ignore_index,
             Input{"totalWeight", total_weight}, Output{"out", out})

EMU_OPERATOR(aclnnNLLLoss2dBackward,
             (const aclTensor* grad_output, const aclTensor* self, const aclTensor* target,
              const aclTensor* weight, int64_t reduction, int64_t ignore_index,
              aclTensor* total_weight, aclTensor* out),
             plan_loss_backward, true, Input{"gradOutput", grad_output}, Input{"self", self},
             Input{"target", target}, Input{"weight", weight}, reduction, ignore_index,
             Input{"totalWeight", total_weight}, Output{"out", out})
