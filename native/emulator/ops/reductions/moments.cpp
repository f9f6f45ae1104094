// Variances and standard deviations along some axes, alone or with the means.
#include "aclnnop/aclnn_std.h"
#include "aclnnop/aclnn_std_mean_correction.h"
#include "aclnnop/aclnn_var.h"
#include "aclnnop/aclnn_var_mean.h"
#include "ops/framework/stages.h"
#include "ops/reductions/folds.h"

using namespace emu;

namespace {

enum class Spread { kVariance, kDeviation };

// The second output, if there is one, gets the means.
Plan plan_moments(const Chip& chip, const Argument& self, const ReducedAxes& axes,
                  int64_t correction, std::initializer_list<const Argument*> outputs,
                  Spread spread) {
  check_dtype_in(kShortFloats, chip, self);
  for (const Argument* out : outputs) check_dtype_in(kShortFloats, chip, *out);
  LinePlanner planner = plan_fold(chip, self, axes, outputs);
  planner.keys({correction});
  return planner.finish(Reach::kAll, [=, gives_means = outputs.size() > 1](const Line& line) {
    double mean = 0, squares = 0;
    read_line<double>(line, 0, [&](double value) { mean += value; });
    mean /= double(line.size());
    read_line<double>(line, 0, [&](double value) { squares += (value - mean) * (value - mean); });
    const double variance = squares / std::max(double(line.size()) - double(correction), 0.0);
    line.give(1, spread == Spread::kVariance ? variance : std::sqrt(variance));
    if (gives_means) line.give(2, mean);
  });
}

Plan plan_spread(const Chip& chip, const Argument& self, const aclIntArray* dims,
                 int64_t correction, bool keepdim, const Argument& out, Spread spread) {
  return plan_moments(chip, self, optional_axes(self, dims, keepdim), correction, {&out}, spread);
}

Plan plan_spread_and_mean(const Chip& chip, const Argument& self, const aclIntArray* dims,
                          int64_t correction, bool keepdim, const Argument& out,
                          const Argument& means, Spread spread) {
  if (spread == Spread::kDeviation) {
    for (const Argument* output : {&out, &means}) check_same_dtype(*output, self);
  } else if (!chip.traits().is_regbase) {
    check_dtype_in(set_of(ACL_FLOAT, ACL_FLOAT16), chip, self);
  }
  return plan_moments(chip, self, optional_axes(self, dims, keepdim), correction, {&out, &means},
                      spread);
}

}  // namespace

EMU_OPERATOR(aclnnVarCorrection,
             (const aclTensor* self, const aclIntArray* dim, int64_t correction, bool keepdim,
              aclTensor* out),
             plan_spread, Input{"self", self}, dim, correction, keepdim, Output{"out", out},
             Spread::kVariance)
EMU_OPERATOR(aclnnStd,
             (const aclTensor* self, const aclIntArray* dim, const int64_t correction, bool keepdim,
              aclTensor* out),
             plan_spread, Input{"self", self}, dim, correction, keepdim, Output{"out", out},
             Spread::kDeviation)
EMU_OPERATOR(aclnnVarMean,
             (const aclTensor* self, const aclIntArray* dim, int64_t correction, bool keepdim,
              aclTensor* varOut, aclTensor* meanOut),
             plan_spread_and_mean, Input{"self", self}, dim, correction, keepdim,
             Output{"varOut", varOut}, Output{"meanOut", meanOut}, Spread::kVariance)
EMU_OPERATOR(aclnnStdMeanCorrection,
             (const aclTensor* self, const aclIntArray* dim, int64_t correction, bool keepdim,
              aclTensor* stdOut, aclTensor* meanOut),
             plan_spread_and_mean, Input{"self", self}, dim, correction, keepdim,
             Output{"stdOut", stdOut}, Output{"meanOut", meanOut}, Spread::kDeviation)
