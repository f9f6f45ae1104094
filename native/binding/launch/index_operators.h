// The device's side of an index check: the operators that fill a slot, and what a slot says.
#pragma once

#include "launch/index_check.h"
#include "launch/planner.h"

namespace pg {

// The most submissions that a test takes.
constexpr uint64_t kSubmissionsInTest = 3;

struct IndexExecutors {
  KeptExecutor cast, max, min;
};

// `label` is the gather's. The slot starts at `offset` bytes.
IndexTest queue_index_test(const ContextGuard& guard, Stream& stream, const pg_index_rule& rule,
                           const Access& index, const pg_view& view,
                           const std::shared_ptr<Block>& slots, size_t offset, const char* label,
                           IndexExecutors* executors);

// A sentence on the bad value that a slot shows, or nothing.
std::string explain_slot(const IndexTest& test, const std::byte* slot);

}  // namespace pg
