// What the two C functions of every operator do beside the operator's own planning.
#pragma once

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

struct OptionalInput {
  const char* name;
  const aclTensor* handle;
};

struct InputList {
  const char* name;
  const aclTensorList* handle;
};

struct OutputList {
  const char* name;
  const aclTensorList* handle;
};

// Numbers a call's tensors, the inputs and then the outputs, and turns handles into Arguments.
class Slots {
 public:
  static size_t inputs_in(const Input&) { return 1; }
  static size_t inputs_in(const OptionalInput& given) { return given.handle != nullptr; }
  static size_t inputs_in(const InputList& given);
  template <class Other>
  static size_t inputs_in(const Other&) {
    return 0;
  }

  static size_t outputs_in(const Output&) { return 1; }
  static size_t outputs_in(const OutputList& given);
  template <class Other>
  static size_t outputs_in(const Other&) {
    return 0;
  }

  Slots(size_t inputs, size_t outputs);
  ~Slots();

  const Argument& take(const Input& given);
  const Argument& take(const Output& given);
  const Argument* take(const OptionalInput& given);
  std::vector<Argument> take(const InputList& given);
  std::vector<Argument> take(const OutputList& given);
  template <class Attribute>
  const Attribute& take(const Attribute& given) {
    static_assert(!std::is_convertible_v<Attribute, const aclTensor*> &&
                      !std::is_convertible_v<Attribute, const aclTensorList*>,
                  "the executor must know every tensor: pass each as an Input or an Output");
    return given;
  }

  aclOpExecutor* executor_for(const char* operator_name, std::unique_ptr<OperatorPlan> plan) const;

 private:
  const Argument& fill(size_t slot, const char* name, const aclTensor* handle);
  std::vector<Argument> fill(size_t& next, const char* name, const aclTensorList* list);

  std::vector<Argument> tensors_;
  const size_t inputs_;
  size_t next_input_ = 0;
  size_t next_output_;
  std::optional<size_t> list_parameter_;
};

struct StageOne {
  const char* function;
  const char* operator_name;
  uint64_t* workspace_size;
  aclOpExecutor** executor;

  // Calls `make_plan` with the chip and then the parameters, once no tensor is null or stale. Each
  // Input and Output arrives as an Argument, an OptionalInput as a pointer to one, a list as
  // a vector of them, and anything else as it is.
  template <class Planner, class... Parameters>
  [[gnu::noinline]] aclnnStatus plan(Planner make_plan, const Parameters&... parameters) const {
    return abi::guarded(function, [&] {
      begin();
      Slots slots((0 + ... + Slots::inputs_in(parameters)),
                  (0 + ... + Slots::outputs_in(parameters)));
      // Braces evaluate in order, so the tensors keep theirs.
      Planning{*this, slots, make_plan, slots.take(parameters)...};
    });
  }

 private:
  struct Planning {
    template <class Planner, class... Arguments>
    Planning(const StageOne& stage, const Slots& slots, Planner make_plan,
             const Arguments&... arguments) {
      stage.finish(slots, make_plan(chip(), arguments...));
    }
  };

  void begin() const;
  void finish(const Slots& slots, std::unique_ptr<OperatorPlan> plan) const;
};

aclnnStatus stage_two(const char* function, void* workspace, uint64_t workspace_size,
                      const aclOpExecutor* executor, aclrtStream stream);

}  // namespace emu

#define EMU_STAGE_TWO(name)                                                                       \
  aclnnStatus name(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) { \
    return emu::stage_two(#name, workspace, size, executor, stream);                              \
  }

// Both stages. `parameters` are those of stage one before its two results, in brackets. The rest
// go to StageOne::plan.
#define EMU_OPERATOR(name, parameters, ...)                                              \
  aclnnStatus name##GetWorkspaceSize(EMU_UNBRACKET parameters, uint64_t* workspace_size, \
                                     aclOpExecutor** executor) {                         \
    return emu::StageOne{__func__, #name, workspace_size, executor}.plan(__VA_ARGS__);   \
  }                                                                                      \
  EMU_STAGE_TWO(name)
#define EMU_UNBRACKET(...) __VA_ARGS__
