// Puts the accesses of SIMT threads together into the requests of their warps.
//
// The lanes of a warp run one after another. So the k-th access that each makes at one place in the
// code forms one request, until they all wait or end. A lane that gets far ahead is paused, which
// keeps the table small.
#pragma once

#include <deque>

#include "profile/launch.h"

namespace emu::profile {

using LineProfiles = std::map<const Line*, LineProfile>;

class Warps {
 public:
  // A place in the code that accesses memory.
  struct Place {
    bool operator==(const Place& other) const {
      return code == other.code && line == other.line && kind == other.kind &&
             bytes == other.bytes && is_ub == other.is_ub;
    }

    const void* code;
    const Line* line;
    pyacl::Access kind;
    bool is_ub;
    uint32_t bytes;
    uint32_t pieces;  // A wide or loosely aligned type takes several instructions.
    bool is_awaited;  // The thread needs a result from it.
  };

  Warps(LineProfiles& lines, BlockTraffic& traffic) : lines_(lines), traffic_(traffic) {}

  void start_threads(const Costs& costs, uint32_t count);
  // Returns whether the thread should first let the other lanes catch up.
  bool is_ahead(const Place& place, uint32_t thread);
  void access(const Place& place, uint32_t thread, const void* address);
  void on_barrier(const Line* line);
  // The running warp has stopped, or is about to go on.
  void flush();
  bool has_work() const { return has_work_; }
  // The time of all since the last call, in which the threads have done so many operations.
  Time take_time(uint64_t operations);

 private:
  static constexpr uint32_t kLanes = 32, kMostAhead = 256;

  struct Request {
    uint32_t count;
    uintptr_t addresses[kLanes];
  };

  struct Site {
    Place place;
    uint32_t of_lane = 0, of_warp = 0;  // How many requests it has had.
    uint64_t latest_round = 0;
    std::vector<Request> requests;
  };

  void turn_to(uint32_t thread);
  Site& site_of(const Place& place);
  void issue(const Place& place, Request& request, LineProfile& line);

  LineProfiles& lines_;
  BlockTraffic& traffic_;
  const Costs* costs_ = nullptr;
  uint32_t threads_ = 0, thread_ = 0;
  bool has_work_ = false;
  std::deque<Site> sites_;
  size_t latest_site_ = 0;

  // A round is a run of loads from GM, which a warp waits for together.
  uint64_t round_ = 0;
  bool is_in_round_ = false;
  uint64_t lane_rounds_ = 0, most_lane_rounds_ = 0;
  std::array<uint64_t, pyacl::kMostThreads / kLanes> rounds_{};

  Time issuing_;
  uint64_t requests_ = 0, active_lanes_ = 0;
};

}  // namespace emu::profile
