// Judges a task when it is over.
#pragma once

#include "check/session.h"

namespace emu::check {

// Applies every rule to what the task has touched.
void judge(const std::shared_ptr<Run>& run, const Work& work, bool failed);
// Reports what its blocks have found by themselves. Needs the session's lock.
void file_findings(Session& state, Run& run);

}  // namespace emu::check
