// aclnnReduceNansum and aclnnDot: sums that skip NaN, and the sum of the products of two vectors.
#include "aclnnop/aclnn_dot.h"
#include "aclnnop/aclnn_reduce_nansum.h"
#include "ops/framework/stages.h"
#include "ops/reductions/folds.h"

using namespace emu;

namespace {

Plan plan_nansum(const Chip& chip, const Argument& self, const aclIntArray* dims, bool keepdim,
                 aclDataType dtype, const Argument& out) {
  if (!chip.is_a2_or_later()) refuse(chip.name, " does not have this operator");
  const ReducedAxes axes(self, dims, keepdim);
  const DtypeSet takes = chip.traits().is_regbase ? kShortFloats : kReals & ~set_of(ACL_DOUBLE);
  for (const Argument* tensor : {&self, &out}) check_dtype_in(takes, chip, *tensor);
  check_dtype_named(out, dtype);
  check_cast(self.layout().dtype, out);
  if (kind_of(self.layout().dtype) != Kind::kFloat) {  // Integers have no NaN.
    return plan_reduction(chip, self, axes, dtype, out, Reduction::kSum);
  }
  return plan_fold(chip, self, axes, {&out}).finish(Reach::kAll, [](const Line& line) {
    double total = 0;
    read_line<double>(line, 0, [&](double value) { total += value == value ? value : 0; });
    line.give(1, total);
  });
}

Plan plan_dot(const Chip& chip, const Argument& self, const Argument& other, const Argument& out) {
  const Layout& input = self.layout();
  check_dtype_in(kShortFloats | kBytes | set_of(ACL_INT32), chip, self);
  for (const Argument* tensor : {&other, &out}) check_same_dtype(*tensor, self);
  if (input.rank() != 1) refuse("self has shape ", input.shape, ", but must have one axis");
  check_shape(other, input.shape);
  check_shape(out, {});
  LinePlanner planner(chip, input.shape);
  planner.reads(self);
  planner.reads(other);
  planner.writes_one_each(out);
  const auto function_for = [](auto type) {
    return [](const Line& line) {
      using T = decltype(type);
      LineReader<T> others(line, 1);
      T total = 0;
      read_line<T>(line, 0, [&](T value) { total = plus(total, times(value, others.next())); });
      line.give(2, total);
    };
  };
  return planner.finish(Reach::kAll, with_widest(input.dtype, function_for));
}

}  // namespace

EMU_OPERATOR(aclnnReduceNansum,
             (const aclTensor* self, const aclIntArray* dim, bool keepDim, aclDataType dtype,
              aclTensor* out),
             plan_nansum, Input{"self", self}, dim, keepDim, dtype, Output{"out", out})
EMU_OPERATOR(aclnnDot, (const aclTensor* self, const aclTensor* tensor, aclTensor* out), plan_dot,
             Input{"self", self}, Input{"tensor", tensor}, Output{"out", out})
