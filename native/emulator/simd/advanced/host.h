// For the host functions of the high-level API.
#pragma once

#include "pyacl/tiling/common.h"

namespace pyacl::host {

// That of the chip that is tiled for: 2201, 3510 and so on.
int arch();

// Returns `condition`. If it is false, logs "api: message" as an error.
// The caller then returns, with its results as they were.
[[gnu::format(printf, 3, 4)]] bool expect(bool condition, const char* api, const char* format, ...);

}  // namespace pyacl::host
