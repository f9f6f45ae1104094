// What generated APIs and _opproject/table.py call.
#include "abi/guard.h"
#include "check/host_calls.h"
#include "project/executor/lent_values.h"
#include "project/executor/planned_call.h"

using namespace emu;
using namespace emu::project;

aclnnStatus pyacl::op::plan(const Operator& op, const char* function, Arguments inputs,
                            Arguments outputs, Arguments attributes, uint64_t* workspace_size,
                            aclOpExecutor** executor, const void* caller) noexcept {
  const check::GeneratedApiCall from(caller);
  return abi::guarded(function, [&] {
    begin_operator_call();
    abi::non_null(workspace_size, "workspaceSize", ACLNN_ERR_PARAM_NULLPTR);
    abi::non_null(executor, "executor", ACLNN_ERR_PARAM_NULLPTR);
    auto call = plan_call(op, inputs, outputs, attributes);
    *workspace_size = call->workspace_bytes;
    Descriptor<aclOpExecutor> made{};
    made.operator_name = op.type;
    made.generated = std::move(call);
    *executor = registry<aclOpExecutor>().add(std::move(made));
  });
}

aclnnStatus pyacl::op::run(const Operator& op, const char* function, void* workspace,
                           uint64_t workspace_size, aclOpExecutor* handle, aclrtStream stream,
                           const void* caller) noexcept {
  const check::GeneratedApiCall from(caller);
  const aclnnStatus status = abi::guarded(function, [&] {
    begin_operator_call();
    const auto executor = registry<aclOpExecutor>().get(handle, "executor");
    if (!executor->repeatable) registry<aclOpExecutor>().remove(handle, "executor");
    const auto* call = static_cast<const PlannedCall*>(executor->generated.get());
    if (!call || call->op != &op) {
      fail(ACLNN_ERR_PARAM_INVALID, "the executor was planned for ", executor->operator_name);
    }
    if (!workspace && workspace_size) {
      fail(ACLNN_ERR_PARAM_NULLPTR, "workspace is NULL, but workspaceSize is ", workspace_size);
    }
    if (workspace_size < call->workspace_bytes) {
      fail(ACLNN_ERR_PARAM_INVALID, "workspaceSize is ", workspace_size,
           ", but stage one asked for ", call->workspace_bytes, " bytes");
    }
    launch_call(*call, function, workspace, stream);
  });
  if (status != ACLNN_SUCCESS && !abi::is_forked_child()) discard_if_one_shot(handle);
  return status;
}

extern "C" aclError pyaclEmuAddLibrary(const pyacl::op::Operator* op, int kind, const char* chip,
                                       int column, const char* path) {
  return abi::guarded(__func__, [&] {
    using pyacl::op::Library;
    Table::of(*abi::non_null(op, "op"))
        .add(kind == Library::kHost ? Library::kHost : Library::kKernels,
             abi::non_null(chip, "chip"), column, abi::non_null(path, "path"));
  });
}

extern "C" aclError pyaclEmuLendValues(const void* first_element, const char* values, size_t bytes,
                                       int is_lent) {
  return abi::guarded(__func__, [&] {
    std::string copy(abi::non_null(values, "values"), bytes);
    is_lent ? lend_values(first_element, std::move(copy)) : take_values_back(first_element, copy);
  });
}
