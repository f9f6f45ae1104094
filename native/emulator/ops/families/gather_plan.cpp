#include "ops/families/gather_plan.h"

#include "ops/framework/rules.h"

namespace emu {

GatherProblem& GatherPlan::start(const GatherOperands& given) {
  plan_views(given.chip, *this, {&given.self, &given.index}, given.out);
  problem_ = std::make_shared<GatherProblem>();
  problem_->item_size = item_size(given.self.layout().dtype);
  problem_->index_size = item_size(given.index.layout().dtype);
  problem_->index_name = given.index.name;
  problem_->index_shape = at_least_1d(given.index.layout().shape);
  problem_->index_strides = at_least_1d(given.index.layout().strides);
  return *problem_;
}

void GatherPlan::choose_rule(const GatherOperands& given, IndexRule on_ai_core) {
  const bool on_ai_cpu =
      !given.chip.traits().is_regbase &&
      is_one_of(given.self.layout().dtype, {ACL_DOUBLE, ACL_COMPLEX64, ACL_COMPLEX128});
  problem_->rule = on_ai_cpu ? IndexRule{true, false} : on_ai_core;
  if (on_ai_cpu) problem_->fault_code = ACL_ERROR_RT_AICPU_EXCEPTION;
  cacheable = !on_ai_cpu;
}

std::unique_ptr<Work> GatherPlan::bind(const char* name,
                                       const std::vector<std::byte*>& first) const {
  return new_gather_work(name, problem_, first[0], first[1], first[2]);
}

void check_selectable(const GatherOperands& given) {
  check_dtype(
      given.chip, given.self,
      {ACL_DOUBLE, ACL_INT16, ACL_UINT16, ACL_UINT32, ACL_UINT64, ACL_COMPLEX64, ACL_COMPLEX128});
  for (const Argument* tensor : {&given.self, &given.index, &given.out}) {
    check_public_format(*tensor);
  }
}

}  // namespace emu
