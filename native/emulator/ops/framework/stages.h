// What the two C functions of every operator do beside the operator's own planning.
#pragma once

#include <tuple>

#include "abi/guard.h"
#include "device/settings.h"
#include "ops/framework/executor.h"

namespace emu {

struct Input {
  const char* name;
  const aclTensor* handle;
};

struct Output {
  const char* name;
  const aclTensor* handle;
};

struct StageOne {
  const char* function;
  const char* operator_name;
  uint64_t* workspace_size;
  aclOpExecutor** executor;

  // Calls `make_plan` with the chip and then the parameters, once no tensor is null or stale. Each
  // Input and Output arrives as an Argument, and anything else as it is.
  template <class Planner, class... Parameters>
  aclnnStatus plan(Planner make_plan, const Parameters&... parameters) const {
    constexpr size_t kInputs = (0 + ... + std::is_same_v<Parameters, Input>);
    constexpr size_t kOutputs = (0 + ... + std::is_same_v<Parameters, Output>);
    return abi::guarded(function, [&] {
      begin();
      Argument tensors[kInputs + kOutputs];
      Slots slots{tensors, tensors + kInputs};
      // Braces evaluate in order, so the tensors keep theirs.
      const std::tuple<const Chip&, decltype(slots.take(parameters))...> arguments{
          chip(), slots.take(parameters)...};
      std::unique_ptr<OperatorPlan> made = std::apply(make_plan, arguments);
      *workspace_size = made->workspace_bytes;
      *executor = new_executor(operator_name, std::move(made), tensors, kInputs, kOutputs);
    });
  }

  // For an operator whose inputs are one list. `make_plan` takes the chip, the members and `out`.
  template <class Planner>
  aclnnStatus plan_list(Planner make_plan, const char* name, const aclTensorList* list,
                        const Output& out) const {
    return abi::guarded(function, [&] {
      begin();
      std::vector<Argument> tensors;
      for (const aclTensor* member : registry<aclTensorList>().get(list, name)->items) {
        tensors.push_back(argument(name, member));
      }
      const Argument result = argument(out.name, out.handle);
      std::unique_ptr<OperatorPlan> made = make_plan(chip(), tensors, result);
      made->takes_list = true;
      *workspace_size = made->workspace_bytes;
      tensors.push_back(result);
      *executor =
          new_executor(operator_name, std::move(made), tensors.data(), tensors.size() - 1, 1);
    });
  }

 private:
  void begin() const {
    begin_operator_call();
    abi::non_null(workspace_size, "workspaceSize", ACLNN_ERR_PARAM_NULLPTR);
    abi::non_null(executor, "executor", ACLNN_ERR_PARAM_NULLPTR);
  }

  struct Slots {
    const Argument& take(const Input& given) {
      return *input++ = argument(given.name, given.handle);
    }
    const Argument& take(const Output& given) {
      return *output++ = argument(given.name, given.handle);
    }
    template <class Attribute>
    const Attribute& take(const Attribute& given) {
      static_assert(!std::is_convertible_v<Attribute, const aclTensor*> &&
                        !std::is_convertible_v<Attribute, const aclTensorList*>,
                    "the executor must know every tensor: pass each as an Input or an Output");
      return given;
    }

    Argument* input;
    Argument* output;
  };
};

aclnnStatus stage_two(const char* function, void* workspace, uint64_t workspace_size,
                      const aclOpExecutor* executor, aclrtStream stream);

}  // namespace emu

#define EMU_STAGE_TWO(name)                                                                       \
  aclnnStatus name(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) { \
    return emu::stage_two(#name, workspace, size, executor, stream);                              \
  }
