#include "ops/reductions/norms.h"

#include "aclnnop/aclnn_linalg_vector_norm.h"
#include "aclnnop/aclnn_norm.h"
#include "ops/framework/stages.h"
#include "ops/reductions/folds.h"

using namespace emu;

namespace {

double norm_of(const Line& line, double order) {
  double total = order == -INFINITY ? INFINITY : 0;
  const auto each = [&](auto take) {
    read_line<double>(line, 0, [&](double value) { total = take(std::abs(value)); });
    return total;
  };
  if (order == 0) return each([&](double size) { return total + (size != 0); });
  if (order == 1) return each([&](double size) { return total + size; });
  if (order == 2) return std::sqrt(each([&](double size) { return total + size * size; }));
  if (std::isinf(order)) {
    return each([&](double size) {
      return size != size || (order > 0 ? size > total : size < total) ? size : total;
    });
  }
  return std::pow(each([&](double size) { return total + std::pow(size, order); }), 1 / order);
}

Plan plan_plain_norm(const Chip& chip, const Argument& self, const aclScalar* order,
                     const aclIntArray* dims, bool keepdim, const Argument& out) {
  return plan_norm(chip, self, scalar_in(order, "pScalar"), ReducedAxes(self, dims, keepdim), out);
}

Plan plan_vector_norm(const Chip& chip, const Argument& self, const aclScalar* order,
                      const aclIntArray* dims, bool keepdim, aclDataType dtype,
                      const Argument& out) {
  check_dtype_named(out, dtype);
  return plan_norm(chip, self, scalar_in(order, "ord"), ReducedAxes(self, dims, keepdim), out);
}

}  // namespace

Plan emu::plan_norm(const Chip& chip, const Argument& self, const Scalar& order,
                    const ReducedAxes& axes, const Argument& out) {
  for (const Argument* tensor : {&self, &out}) check_dtype_in(kShortFloats, chip, *tensor);
  const double power = number_in(order, "the order").as<double>();
  LinePlanner planner = plan_fold(chip, self, axes, {&out});
  planner.keys({}, {power});
  return planner.finish(Reach::kAll, [=](const Line& line) { line.give(1, norm_of(line, power)); });
}

EMU_OPERATOR(aclnnNorm,
             (const aclTensor* self, const aclScalar* pScalar, const aclIntArray* dim, bool keepdim,
              aclTensor* out),
             plan_plain_norm, Input{"self", self}, pScalar, dim, keepdim, Output{"out", out})
EMU_OPERATOR(aclnnLinalgVectorNorm,
             (const aclTensor* self, const aclScalar* ord, const aclIntArray* dims, bool keepDims,
              const aclDataType dtype, aclTensor* out),
             plan_vector_norm, Input{"self", self}, ord, dims, keepDims, dtype, Output{"out", out})
