// Executors that last for more than one launch.
#pragma once

#include "executor.h"

namespace pg {

struct Planned {
  // Repeatable if ACL agrees. Else null, or fit for one launch if only that can free it.
  std::unique_ptr<Executor> executor;
  uint64_t workspace_size;
};

// Runs stage one on the planner's thread.
Planned plan(const Call& call);
// After another library's reset the executor may be dead, so then it is left alone.
void discard(std::unique_ptr<Executor> executor, const Context& context);

}  // namespace pg
