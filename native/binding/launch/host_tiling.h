// Running a tiling kernel that was built for the host.
#pragma once

#include "launch/launch.h"

namespace pg {

struct HostTiling {
  std::shared_ptr<Block> pinned;
  // What the AI CPU would have reported.
  std::optional<Failure> fault;
};

// Waits for the tiler's arrays, or throws PG_PENDING. Then runs it on pinned copies of them, and
// copies back those that it has changed. `bytes` is the tiling's size.
HostTiling tile_on_host(const ContextGuard& guard, LauncherCall& tiler, const Access& slot,
                        size_t bytes);

}  // namespace pg
