// What one block, operator or copy does to GM. It checks bounds, and passes definedness on.
#pragma once

#include <deque>
#include <functional>

#include "check/run.h"

namespace emu::check {

// The marks of some bytes, of which the last may lie out of bounds.
struct MarkedBytes {
  const uint8_t* marks = nullptr;  // Null if all are written.
  size_t bytes = 0;
};

// The unwritten bytes that a load may have, beside the padding of an ordinary struct.
struct Padding {
  // Where a load meets others.
  std::optional<size_t> first_unwritten(const uint8_t* marks, size_t bytes) const;

  bool is_long = false;       // The source has a union or an over-aligned type.
  bool is_bit_field = false;  // A store to one is under way.
};

// The line of a report that names it.
std::string blame_for(const Line* short_write);

class Footprint {
 public:
  void start(Run& run);
  // Gives all to the run.
  void hand_in();
  Run& run() const { return *run_; }
  void set_phase(uint32_t phase) { phase_ = phase; }

  // For operators and copies. Bytes that are read are passed on, and loaded ones are used.
  void read(const void* address, size_t bytes) { access(Access::kRead, address, bytes, {}); }
  // Returns whether they were written.
  bool load(const void* address, size_t bytes, const Actor& actor = {});
  void write(const void* address, size_t bytes, bool written = true);
  void copy(const void* dst, const void* src, size_t bytes);
  // Rows of a copy from the device to the host.
  void download(const void* src, size_t width, size_t height, size_t pitch);
  // An index leads out of its tensor.
  void bad_index(const std::string& what);

  // Notes an access and checks its bounds. Null if it starts in no area.
  Area* access(Access kind, const volatile void* address, size_t bytes, const Actor& actor);
  void store(const volatile void* address, size_t bytes, const Actor& actor);
  // The latest read turns out to be the first of a loop that may be waiting.
  void take_read_for_poll(const void* address);
  bool require_written(Area& area, uintptr_t address, size_t bytes, const Actor& actor);

  // These two note no access. Null marks stand for written bytes.
  MarkedBytes marks_of(const void* address, size_t bytes);
  void set_marks(const void* address, const uint8_t* marks, size_t bytes);
  bool is_written(const void* address, size_t bytes);

  // `explain` fills in the summary and remedy of a finding that is no repeat.
  template <class Explain>
  void report(Rule rule, const Actor& actor, const void* detail, Explain explain) {
    if (fold(rule, actor, detail)) return;
    const Shield shield;
    Finding& finding = add_finding(rule, actor, detail);
    explain(finding);
    announce(finding);
  }
  // "bytes [0, 4) of x, an array of 40 bytes"
  std::string describe(uintptr_t begin, uintptr_t end);
  const Actor* thread_that_touched(Access kind, uintptr_t begin, uintptr_t end);
  bool has_left_its_memory() const;
  bool reaches(const void* address) { return area_at(number_of(address)); }
  // Only the byte itself if it is in none.
  pyacl::Range array_at(const void* address) {
    const Area* area = area_at(number_of(address));
    if (!area) return {address, 1};
    return {reinterpret_cast<const void*>(area->begin), area->end - area->begin};
  }
  bool reaches_registered_memory() const { return reaches_registered_memory_; }
  // Host memory that stands in for a core's own: its stacks, and the variables of modules.
  void add_scratch(pyacl::Range range);
  bool is_scratch(const void* address) const {
    for (const pyacl::Range& range : scratch_) {
      if (range.holds(address, 1)) return true;
    }
    return false;
  }
  // The regions whose unwritten bytes it has moved.
  std::vector<uint64_t> sources() const;

  Padding padding;
  // See BlockCheck::call_chain. Operators and copies have none.
  std::function<std::string(const Line*)> call_chain;
  // The write that stopped short of the unwritten bytes that were read last.
  const Line* short_write = nullptr;

 private:
  static constexpr int kSlotBits = 12;

  Area* area_at(uintptr_t address) {
    for (Area* area : recent_) {
      if (address - area->begin < area->end - area->begin) return area;
    }
    return nullptr;
  }
  Area* leave_bounds(Access kind, uintptr_t& address, size_t& bytes, const Actor& actor);
  void leave_device(Access kind, const void* address, size_t bytes, const Actor& actor);
  Area* nearest(uintptr_t address, const Region* region);
  const Region* discover(uintptr_t address);
  bool is_reachable(const Region& region) const;
  void add_area(Area area);
  inline void note(Area& area, Access kind, uintptr_t address, size_t bytes, const Actor& actor);
  bool fold(Rule rule, const Actor& actor, const void* detail);
  Finding& add_finding(Rule rule, const Actor& actor, const void* detail);
  void announce(Finding& finding);

  Run* run_ = nullptr;
  uint32_t phase_ = 0;
  std::deque<Area> areas_;
  std::vector<Area*> recent_;
  std::vector<const Region*> unreachable_;
  std::vector<pyacl::Range> scratch_;
  bool reaches_registered_memory_ = false;
  std::vector<LocalFinding> findings_;
  // For each cache line and source line, the span that was there last. Any value is safe.
  std::array<uint32_t, 1 << kSlotBits> slots_{};
};

}  // namespace emu::check
