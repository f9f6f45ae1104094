// Shows what has been found in a kernel that goes on running, since the bug may have made it hang.
#pragma once

#include "check/run.h"

namespace emu::check {

// Needs the session's lock. The finding is printed after a few seconds, unless the run has ended.
void show_if_slow(Run& run, const Finding& finding);

}  // namespace emu::check
