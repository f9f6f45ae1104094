// The fills, aclnnInplaceZero and aclnnInplaceOne: one number in every element.
#include "aclnnop/aclnn_fill_scalar.h"
#include "aclnnop/aclnn_fill_tensor.h"
#include "aclnnop/aclnn_ones.h"
#include "aclnnop/aclnn_zero.h"
#include "ops/families/copies.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

std::unique_ptr<OperatorPlan> plan_fill_scalar(const Chip& chip, const Argument& self,
                                               const aclScalar* given) {
  const Scalar value = scalar_in(given, "value");
  const auto is_supported = [&](aclDataType dtype) {
    return is_usual(chip, dtype, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128}) ||
           (chip.is_a2_or_later() && is_one_of(dtype, {ACL_UINT16, ACL_UINT32, ACL_UINT64}));
  };
  check_dtype_by(is_supported, chip, self.name, self.layout().dtype);
  promote(self.layout().dtype, value.dtype);  // Refuses a pair without a common dtype.
  return plan_fill(chip, self, value);
}

Plan plan_fill_tensor(const Chip& chip, const Argument& self, const Argument& value) {
  check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128});
  check_rank(self);
  const Layout source = single_element(value);
  auto plan = std::make_unique<CopyPlan>();
  if (self.layout().is_empty()) return plan;

  require_conversion(chip, source.dtype, self.layout().dtype);
  plan_views(chip, *plan, {}, self);
  plan->problem = CopyProblem(source, self.layout());
  return plan;
}

std::unique_ptr<OperatorPlan> plan_zero(const Chip& chip, const Argument& self) {
  check_dtype(chip, self,
              {ACL_DOUBLE, ACL_INT16, ACL_UINT16, ACL_BF16, ACL_COMPLEX64, ACL_COMPLEX128},
              {ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN, ACL_HIFLOAT8});
  return plan_fill(chip, self, scalar_of(ACL_INT64, int64_t{0}));
}

std::unique_ptr<OperatorPlan> plan_one(const Chip& chip, const Argument& self) {
  check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16});
  return plan_fill(chip, self, scalar_of(ACL_INT64, int64_t{1}));
}

}  // namespace

aclnnStatus aclnnInplaceFillScalarGetWorkspaceSize(aclTensor* selfRef, const aclScalar* value,
                                                   uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnInplaceFillScalar", size, executor};
  return stage.plan(plan_fill_scalar, Output{"selfRef", selfRef}, value);
}
EMU_STAGE_TWO(aclnnInplaceFillScalar)

aclnnStatus aclnnInplaceZeroGetWorkspaceSize(aclTensor* selfRef, uint64_t* size,
                                             aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnInplaceZero", size, executor};
  return stage.plan(plan_zero, Output{"selfRef", selfRef});
}
EMU_STAGE_TWO(aclnnInplaceZero)

aclnnStatus aclnnInplaceOneGetWorkspaceSize(const aclTensor* selfRef, uint64_t* size,
                                            aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnInplaceOne", size, executor};
  return stage.plan(plan_one, Output{"selfRef", selfRef});
}
EMU_STAGE_TWO(aclnnInplaceOne)

EMU_OPERATOR(aclnnInplaceFillTensor, (aclTensor * selfRef, const aclTensor* value),
             plan_fill_tensor, Output{"selfRef", selfRef}, Input{"value", value})
