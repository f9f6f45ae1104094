// aclnnProd and aclnnProdDim: the product of all elements, or of those along one axis.
#include "aclnnop/aclnn_prod.h"
#include "ops/framework/stages.h"
#include "ops/reductions/folds.h"

using namespace emu;

namespace {

Plan plan_product(const Chip& chip, const Argument& self, const ReducedAxes& axes,
                  aclDataType dtype, const Argument& out) {
  for (const Argument* tensor : {&self, &out}) check_dtype_in(kReals | kComplexes, chip, *tensor);
  check_dtype_named(out, dtype);
  LinePlanner planner = plan_fold(chip, self, axes, {&out});
  if (dtype == ACL_BOOL) {  // A product of numbers could wrap or underflow to zero.
    return planner.finish(Reach::kAll, [](const Line& line) {
      uint8_t product = 1;
      read_line<Bool>(line, 0, [&](Bool value) { product &= value != Bool{}; });
      line.give(1, product);
    });
  }
  const auto function_for = [](auto type) {
    return [](const Line& line) {
      using T = decltype(type);
      T product = 1;
      read_line<T>(line, 0, [&](T value) { product = times(product, value); });
      line.give(1, product);
    };
  };
  return planner.finish(Reach::kAll, with_widest(dtype, function_for));
}

Plan plan_prod(const Chip& chip, const Argument& self, aclDataType dtype, const Argument& out) {
  return plan_product(chip, self, ReducedAxes(self, Dims{}, false), dtype, out);
}

Plan plan_prod_dim(const Chip& chip, const Argument& self, int64_t dim, bool keepdim,
                   aclDataType dtype, const Argument& out) {
  return plan_product(chip, self, ReducedAxes(self, Dims{dim}, keepdim), dtype, out);
}

}  // namespace

EMU_OPERATOR(aclnnProd, (const aclTensor* self, const aclDataType dtype, aclTensor* out), plan_prod,
             Input{"self", self}, dtype, Output{"out", out})
EMU_OPERATOR(aclnnProdDim,
             (const aclTensor* self, int64_t dim, bool keepDim, const aclDataType dtype,
              aclTensor* out),
             plan_prod_dim, Input{"self", self}, dim, keepDim, dtype, Output{"out", out})
