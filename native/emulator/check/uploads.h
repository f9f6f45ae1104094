// Pinned memory that the host changes while a queued copy may read it.
//
// The host's stores cannot be seen. So the source is hashed when the copy is queued, and again when
// the host has waited for it; whether the copy ran in between does not matter.
#pragma once

#include <deque>

#include "check/hooks.h"
#include "check/run.h"

namespace emu::check {

class Session;

// All of these need the session's lock.
class Uploads {
 public:
  // Call for each task. `source` is what it copies from pinned memory, or null.
  void note(Session& state, const std::shared_ptr<Run>& run, const HostRows* source);
  // Call when the host has waited for something.
  void compare_awaited(Session& state);
  // Call before the host gives up a buffer that queued copies still read.
  void compare_all_from(Session& state, const Region& region);
  // A callback may rightly fill a buffer for a copy that is queued behind it.
  void give_up() {
    by_line_.clear();
    has_given_up_ = true;
  }

 private:
  struct Upload {
    std::shared_ptr<const Run> run;
    std::shared_ptr<Region> region;
    HostRows rows;
    size_t hash;
  };

  void compare(Session& state, const Upload& upload);

  std::map<uint64_t, std::deque<Upload>> by_line_;
  bool has_given_up_ = false;
};

}  // namespace emu::check
