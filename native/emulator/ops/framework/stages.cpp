#include "ops/framework/stages.h"

namespace emu {

size_t Slots::inputs_in(const InputList& given) {
  return registry<aclTensorList>().get(given.handle, given.name)->items.size();
}

size_t Slots::outputs_in(const OutputList& given) {
  return inputs_in(InputList{given.name, given.handle});
}

Slots::Slots(size_t inputs, size_t outputs)
    : tensors_(inputs + outputs), inputs_(inputs), next_output_(inputs) {}

Slots::~Slots() = default;

const Argument& Slots::fill(size_t slot, const char* name, const aclTensor* handle) {
  return tensors_[slot] = {name, handle, registry<aclTensor>().get(handle, name), slot};
}

const Argument& Slots::take(const Input& given) {
  return fill(next_input_++, given.name, given.handle);
}

const Argument& Slots::take(const Output& given) {
  return fill(next_output_++, given.name, given.handle);
}

const Argument* Slots::take(const OptionalInput& given) {
  return given.handle ? &fill(next_input_++, given.name, given.handle) : nullptr;
}

std::vector<Argument> Slots::fill(size_t& next, const char* name, const aclTensorList* handle) {
  const auto list = registry<aclTensorList>().get(handle, name);
  std::vector<Argument> members;
  for (const aclTensor* member : list->items) members.push_back(fill(next++, name, member));
  return members;
}

std::vector<Argument> Slots::take(const InputList& given) {
  list_parameter_ = next_input_;
  return fill(next_input_, given.name, given.handle);
}

std::vector<Argument> Slots::take(const OutputList& given) {
  return fill(next_output_, given.name, given.handle);
}

aclOpExecutor* Slots::executor_for(const char* operator_name,
                                   std::unique_ptr<OperatorPlan> plan) const {
  plan->list_parameter = list_parameter_;
  return new_executor(operator_name, std::move(plan), tensors_.data(), inputs_,
                      tensors_.size() - inputs_);
}

void StageOne::begin() const {
  begin_operator_call();
  abi::non_null(workspace_size, "workspaceSize", ACLNN_ERR_PARAM_NULLPTR);
  abi::non_null(executor, "executor", ACLNN_ERR_PARAM_NULLPTR);
}

void StageOne::finish(const Slots& slots, std::unique_ptr<OperatorPlan> plan) const {
  *workspace_size = plan->workspace_bytes;
  *executor = slots.executor_for(operator_name, std::move(plan));
}

aclnnStatus stage_two(const char* function, void* workspace, uint64_t workspace_size,
                      const aclOpExecutor* executor, aclrtStream stream) {
  const aclnnStatus status = abi::guarded(
      function, [&] { launch(function, workspace, workspace_size, executor, stream); });
  if (status != ACLNN_SUCCESS && !abi::is_forked_child()) discard_if_one_shot(executor);
  return status;
}

}  // namespace emu
