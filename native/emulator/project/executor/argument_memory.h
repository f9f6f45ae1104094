// What CANN passes behind a launch's arguments: tiling data, tensor lists and values from the host.
#pragma once

#include "device/memory.h"

namespace emu::project {

// A copy in device memory, padded with zeros to a multiple of 32 bytes. It is reused only once
// nothing holds it, so each queued launch and each graph has its own.
std::shared_ptr<Allocation> argument_copy(const void* data, size_t bytes);

}  // namespace emu::project
