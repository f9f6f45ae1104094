// The two stages of each operator.
#include "abi/guard.h"
#include "aclnnop/aclnn_gather.h"
#include "device/settings.h"
#include "ops/gather.h"

using namespace emu;

namespace {

aclnnStatus stage_two(const char* function, void* workspace, uint64_t workspace_size,
                      const aclOpExecutor* executor, aclrtStream stream) {
  const aclnnStatus status = abi::guarded(
      function, [&] { launch(function, workspace, workspace_size, executor, stream); });
  if (status != ACLNN_SUCCESS && !abi::is_forked_child()) discard_if_one_shot(executor);
  return status;
}

}  // namespace

aclnnStatus aclnnGatherGetWorkspaceSize(const aclTensor* self_handle, const int64_t dim,
                                        const aclTensor* index_handle, aclTensor* out_handle,
                                        uint64_t* workspace_size, aclOpExecutor** executor) {
  return abi::guarded(__func__, [&] {
    begin_operator_call();
    abi::non_null(workspace_size, "workspaceSize", ACLNN_ERR_PARAM_NULLPTR);
    abi::non_null(executor, "executor", ACLNN_ERR_PARAM_NULLPTR);
    const Argument self = argument("self", self_handle);
    const Argument index = argument("index", index_handle);
    const Argument out = argument("out", out_handle);
    auto plan =
        plan_gather(chip(), self.tensor->layout, dim, index.tensor->layout, out.tensor->layout);
    *workspace_size = plan->workspace_bytes;
    *executor = new_executor("aclnnGather", std::move(plan), {&self, &index}, {&out}, {dim});
  });
}

aclnnStatus aclnnGather(void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                        const aclrtStream stream) {
  return stage_two(__func__, workspace, workspace_size, executor, stream);
}
