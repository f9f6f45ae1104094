// aclnnCumsum and aclnnCumprod: running totals along one axis.
#include "aclnnop/aclnn_cumprod.h"
#include "aclnnop/aclnn_cumsum.h"
#include "ops/framework/stages.h"
#include "ops/reductions/folds.h"

using namespace emu;

namespace {

template <bool kMultiplies>
Plan plan_scan(const Chip& chip, const Argument& self, int64_t dim, const Argument& out) {
  check_dtype_in(kReals | kComplexes | kWideUnsigned, chip, self);
  LinePlanner planner(chip, self.layout().shape, only_axis(self, dim));
  check_shape(out, self.layout().shape);
  planner.reads(self);
  planner.writes(out);
  const auto function_for = [](auto type) {
    return [](const Line& line) {
      using T = decltype(type);
      LineReader<T> values(line, 0);
      T total = kMultiplies ? 1 : 0;
      write_line(line, 1, [&](int64_t) {
        return total = kMultiplies ? times(total, values.next()) : plus(total, values.next());
      });
    };
  };
  return planner.finish(Reach::kEarlier, with_widest(out.layout().dtype, function_for));
}

Plan plan_cumsum(const Chip& chip, const Argument& self, int64_t dim, aclDataType dtype,
                 const Argument& out) {
  check_dtype_in(kFloats | kIntegers | kComplexes, chip, out);
  check_dtype_named(out, dtype);
  return plan_scan<false>(chip, self, dim, out);
}

Plan plan_cumprod(const Chip& chip, const Argument& self, const aclScalar* dim, aclDataType dtype,
                  const Argument& out) {
  const Scalar axis = scalar_in(dim, "dim");
  check_dtype_in(kLongIntegers, chip, "dim", axis.dtype);
  check_dtype_in(kFloats | kIntegers | kWideUnsigned, chip, out);
  check_dtype_named(out, dtype == ACL_DT_UNDEFINED ? self.layout().dtype : dtype);
  return plan_scan<true>(chip, self, number_in(axis, "dim").integer, out);
}

}  // namespace

EMU_OPERATOR(aclnnCumsum, (const aclTensor* self, int64_t dim, aclDataType dtype, aclTensor* out),
             plan_cumsum, Input{"self", self}, dim, dtype, Output{"out", out})
EMU_OPERATOR(aclnnCumprod,
             (const aclTensor* input, const aclScalar* dim, const aclDataType dtype,
              aclTensor* out),
             plan_cumprod, Input{"input", input}, dim, dtype, Output{"out", out})
EMU_OPERATOR(aclnnInplaceCumprod, (aclTensor * input, const aclScalar* dim), plan_cumprod,
             Input{"input", input}, dim, ACL_DT_UNDEFINED, Output{"input", input})
