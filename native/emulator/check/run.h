// One execution of a copy, operator or kernel.
#pragma once

#include <algorithm>
#include <array>
#include <set>

#include "aicore/address_hints.h"
#include "check/order.h"
#include "check/region.h"

namespace emu::check {

constexpr Access kAccessKinds[] = {Access::kRead, Access::kWrite, Access::kAtomic};

// A part of a region that one task may touch, and what the task has done there.
struct Area {
  Area(std::shared_ptr<Region> whole, uintptr_t from, uintptr_t to)
      : region(std::move(whole)), begin(from), end(to) {}

  // "x, an array of 40 bytes"
  std::string describe() const;
  uintptr_t distance_to(uintptr_t address) const {
    return address < begin ? begin - address : address - std::min(address, end);
  }
  Spans& spans_of(Access kind) { return spans[static_cast<int>(kind)]; }
  bool was_touched() const { return spans[0].size() + spans[1].size() + spans[2].size() > 0; }

  std::shared_ptr<Region> region;
  uintptr_t begin;
  uintptr_t end;
  std::string name;
  bool is_held = false;  // It is an argument, so releasing it early is reported at the release.

  std::array<Spans, std::size(kAccessKinds)> spans;
  std::array<uint32_t, std::size(kAccessKinds)> latest_span{};  // Any value is safe.
  size_t narrowest_store = SIZE_MAX;
  size_t widest_store = 0;
  bool gave_unwritten = false;
  Hole hole;
};

inline constexpr char kBadIndex[] = "index";

// Findings of one rule with the same lines are repeats.
struct LocalFinding {
  const void* detail;
  Finding finding;
};

using LinePairs = std::set<std::pair<const Line*, const Line*>>;

struct Run {
  enum class Unit : uint8_t { kCopy, kAiCore, kAicpu };

  // "kernel add at add.asc:7, block 1, thread 3, queued at main.py:20 on stream 2"
  std::string describe(const Actor& actor = {}) const;
  // A finding that blames this task. The caller adds the words.
  Finding blame(Rule rule, const Actor& actor = {}) const;
  std::string key(const Actor& actor = {}) const;

  std::string name;
  std::shared_ptr<const Origin> origin;
  std::shared_ptr<const Origin> graph_launch;
  Unit unit = Unit::kCopy;
  int stream = kNobody;  // Nobody's for the host's own copies.
  uint64_t session = 0;
  uint64_t serial = 0;
  Moment moment{};
  SharedClock host;   // What was known to be over when it was queued,
  SharedClock after;  // and all that is over before it starts.
  pyacl::Entry instrumented = nullptr;

  // What it can reach through its arguments. Fixed while it runs.
  std::vector<Area> reach;
  std::vector<AddressHint> hints;

  // What its blocks hand in.
  std::mutex mutex;
  std::vector<Area> touched;  // One for each region.
  std::vector<LocalFinding> findings;
  LaunchOrder order;
  LinePairs peeks;              // See peeks.h.
  std::set<uint32_t> locks;     // See locks.h.
  uint32_t store_barriers = 0;  // Each starts a phase of an AI CPU kernel.
  // Large regions, and those to which they hold no pointer.
  std::set<std::pair<const Region*, const Region*>> without_pointer;

  // See report/early.h. The session's lock guards it.
  std::map<std::pair<Rule, const Line*>, std::shared_ptr<std::string>> early;
};

// The whole region, or if the task was given views of it, one area for each run of them.
std::vector<Area> areas_of(const std::shared_ptr<Region>& region, const Origin& origin);

// Keeps the watchdog from ending a block while the checker allocates or holds a lock for it.
class Shield {
 public:
  Shield();
  Shield(const Shield&) = delete;
  ~Shield();
};

}  // namespace emu::check
