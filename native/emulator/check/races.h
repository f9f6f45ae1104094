// The rules that compare accesses with each other. They need the session's lock.
#pragma once

#include "check/session.h"

namespace emu::check {

// Blocks of one launch against each other.
void report_block_races(Session& state, const Run& run, Area& area);

// A finished task against the others that have used the region. This takes the area's spans.
void report_stream_races(Session& state, const std::shared_ptr<const Run>& run, Area& area);

// A release against the tasks that may not be over.
void report_early_release(Session& state, const Region& region, const Release& release);
void report_use_after(Session& state, const Run& run, const Actor& actor, const Area& area,
                      const std::string& deed);

}  // namespace emu::check
