// aclnnAll, aclnnAny and aclnnEqual: whether something holds throughout.
#include "aclnnop/aclnn_all.h"
#include "aclnnop/aclnn_any.h"
#include "aclnnop/aclnn_equal.h"
#include "ops/framework/stages.h"
#include "ops/reductions/folds.h"

using namespace emu;

namespace {

// The result is `decisive` if any element is, and the opposite if none is.
Plan plan_truth(const Chip& chip, const Argument& self, const aclIntArray* dims, bool keepdim,
                const Argument& out, bool decisive) {
  const ReducedAxes axes(self, dims, keepdim);
  check_dtype_in(kReals, chip, self);
  check_dtype_in(set_of(ACL_BOOL, ACL_UINT8), chip, out);
  return plan_fold(chip, self, axes, {&out}).finish(Reach::kAll, [=](const Line& line) {
    bool is_found = false;
    read_line<Bool>(line, 0, [&](Bool value) { is_found |= (value != Bool{}) == decisive; });
    line.give(1, uint8_t(is_found == decisive));
  });
}

Plan plan_equal(const Chip& chip, const Argument& self, const Argument& other,
                const Argument& out) {
  for (const Argument* input : {&self, &other}) {
    check_dtype_in(kReals | kWideUnsigned, chip, *input);
    check_rank(*input);
  }
  check_dtype_in(kBools, chip, out);
  check_shape(out, {1});
  const aclDataType common = promote(self.layout().dtype, other.layout().dtype);
  if (self.layout().shape != other.layout().shape) {
    LinePlanner planner(chip, {});
    planner.skips();
    planner.skips();
    planner.writes_one_each(out);
    return planner.finish(Reach::kAll, [](const Line& line) { line.give(2, uint8_t{0}); });
  }
  LinePlanner planner(chip, self.layout().shape);
  planner.reads(self);
  planner.reads(other);
  planner.writes_one_each(out);
  const auto function_for = [](auto type) {
    return [](const Line& line) {
      using T = decltype(type);
      LineReader<T> others(line, 1);
      bool is_equal = true;
      read_line<T>(line, 0, [&](T value) { is_equal &= value == others.next(); });
      line.give(2, uint8_t(is_equal));
    };
  };
  return planner.finish(Reach::kAll, with_widest(common, function_for));
}

}  // namespace

EMU_OPERATOR(aclnnAll,
             (const aclTensor* self, const aclIntArray* dim, bool keepdim, aclTensor* out),
             plan_truth, Input{"self", self}, dim, keepdim, Output{"out", out}, false)
EMU_OPERATOR(aclnnAny,
             (const aclTensor* self, const aclIntArray* dim, bool keepdim, aclTensor* out),
             plan_truth, Input{"self", self}, dim, keepdim, Output{"out", out}, true)
EMU_OPERATOR(aclnnEqual, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             plan_equal, Input{"self", self}, Input{"other", other}, Output{"out", out})
