// Stores of the AI CPU that no DataStoreBarrier follows, and that an AI Core then reads.
#pragma once

#include "check/session.h"

namespace emu::check {

// Call for each area that a task has touched, with the session's lock.
void follow_aicpu_stores(Session& state, const std::shared_ptr<Run>& run, Area& area);

}  // namespace emu::check
