#include "ops/framework/stages.h"

namespace emu {

aclnnStatus stage_two(const char* function, void* workspace, uint64_t workspace_size,
                      const aclOpExecutor* executor, aclrtStream stream) {
  const aclnnStatus status = abi::guarded(
      function, [&] { launch(function, workspace, workspace_size, executor, stream); });
  if (status != ACLNN_SUCCESS && !abi::is_forked_child()) discard_if_one_shot(executor);
  return status;
}

}  // namespace emu
