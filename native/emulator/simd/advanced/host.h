// For the host functions of the high-level API.
#pragma once

#include "pyacl/tiling/common.h"

namespace pyacl::host {

// That of the emulated chip: 2201, 3510 and so on.
int arch();

// Returns `condition`. If it is false, prints "api: message" to stderr, where CANN writes to its
// log. The caller then returns, with its results as they were.
[[gnu::format(printf, 3, 4)]] bool expect(bool condition, const char* api, const char* format, ...);

}  // namespace pyacl::host
