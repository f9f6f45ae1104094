// An array of the pool, or an allocation: its true size, what was written, and who used it.
#pragma once

#include <atomic>
#include <mutex>

#include "check/clock.h"
#include "check/origin.h"
#include "check/spans.h"
#include "device/memory.h"

namespace emu::check {

struct Run;

// One byte for each byte of memory.
enum Mark : uint8_t { kUnwritten = 0, kWritten = 1 };

// Any thread may use these. Offsets count from the region's start.
class Marks {
 public:
  Marks(size_t bytes, bool written);

  // Null if all is written.
  const uint8_t* at(size_t offset) const { return all_written_ ? nullptr : &marks_[offset]; }
  void set_written(size_t offset, size_t bytes);
  void set_unwritten(size_t offset, size_t bytes);
  void assign(size_t offset, const uint8_t* marks, size_t bytes);

 private:
  bool make_room();

  size_t size_;
  std::unique_ptr<uint8_t[], void (*)(void*)> marks_;  // Null until some are needed.
  std::atomic<bool> all_written_;
  std::mutex mutex_;
};

struct Release {
  const char* how;
  Origin origin;
  uint64_t serial;
  bool is_deferred;  // The pool knows of queued work, and keeps the memory for it.
};

// What one task did to a region in one way.
struct Use {
  std::shared_ptr<const Run> run;
  Access kind;
  // Copies of what else it has, since each new task goes through all uses of its region.
  Moment moment;
  uintptr_t begin;
  uintptr_t end;
  Spans spans;
};

// The first unwritten byte that a kernel has moved into a region, and the write that is to blame.
struct Hole {
  bool operator<(const Hole& other) const { return address < other.address; }

  uintptr_t address = UINTPTR_MAX;
  const Line* short_write = nullptr;
};

struct Region {
  Region(const std::shared_ptr<Allocation>& memory, size_t bytes, bool written, uint64_t serial);

  // "an array of 40 bytes"
  std::string describe() const;
  // The padding behind it counts.
  bool has_room_at(uintptr_t address) const { return address >= begin && address < allocation_end; }

  const std::weak_ptr<Allocation> allocation;
  const uintptr_t begin;
  const uintptr_t end;
  const uintptr_t allocation_end;
  const bool is_on_device;
  const uint64_t born;  // Also its name.
  bool is_pooled = false;
  bool is_of_torch = false;  // Only known if it was allocated during the check.
  Marks marks;

  // The session's lock guards the rest.
  std::optional<Release> release;
  // For tasks that were queued before this region was lent: the memory as it was then.
  std::shared_ptr<Region> predecessor;
  std::vector<Use> uses;
  std::vector<Use> aicpu_stores;                    // See store_barriers.h.
  std::vector<std::shared_ptr<const Run>> holders;  // The latest of each stream that was given it.
  uint64_t last_declared = 0;  // The binding keeps it for the work that was queued before this.
  std::shared_ptr<const Run> last_task;  // Of pinned memory, and but for copies from it.
  std::shared_ptr<const Run> last_writer;
  Actor last_write;
  Hole hole;  // The last writer's.
  // The widths of the stores into it. If they differ it holds structs, which have padding.
  size_t narrowest_store = SIZE_MAX;
  size_t widest_store = 0;
};

// Needs the session's lock.
class Regions {
 public:
  // The region in whose allocation the address lies, as it was at submission `serial`.
  std::shared_ptr<Region> find(uintptr_t address, uint64_t serial = UINT64_MAX);
  void put(std::shared_ptr<Region> region);
  void erase(uintptr_t start) { by_start_.erase(start); }
  void clear() { by_start_.clear(); }

 private:
  std::map<uintptr_t, std::shared_ptr<Region>> by_start_;
};

// What the binding's pool says. These take the session's lock.
void lent(const void* address, size_t bytes, bool written);
void declared(const pyaclEmuRange* views, size_t count);
void taken_back(const void* address, bool is_in_use);

inline uintptr_t number_of(const volatile void* address) {
  return reinterpret_cast<uintptr_t>(address);
}

}  // namespace emu::check
