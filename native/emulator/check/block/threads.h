// Races between the warps of one block. The lanes of a warp run in step, and do not race.
//
// Time counts the block's accesses. A barrier ends all that went before it. Between barriers, an
// access is over for another thread if its own thread has signalled since, by an atomic or a flag,
// and the other has read a signal since. Which signal that was is not looked at, so that a kernel
// with a million counters needs no million clocks.
#pragma once

#include <functional>

#include "check/block/line_table.h"
#include "check/footprint.h"

namespace emu::check {

class ThreadRaces {
 public:
  ThreadRaces(Footprint& footprint, const LinePairs& peeks)
      : footprint_(footprint), peeks_(peeks) {}

  // Of a kernel, or of a vector function.
  void start_threads(uint32_t count);
  void end_threads(bool completed);
  bool is_watching() const { return count_ > kLanes; }

  // These are for the running thread, and come before the access itself. A poll reads what others
  // may be writing, in order to wait for them.
  void access(Access kind, const void* address, size_t bytes, const Actor& who, bool is_poll);
  void send(uint32_t thread);
  void receive(uint32_t thread);
  void arrive_at_barrier();
  bool has_passed_barrier() const { return at_barrier_ == 0; }
  // Lanes have met at a warp function.
  void meet(uint32_t warp);
  void meet_tile(uint32_t first, uint32_t count);

  void enter_loop(uint32_t thread) { threads_[thread].loops <<= 1; }
  void mark_loop_as_waiting(uint32_t thread);
  void leave_loop(uint32_t thread) { threads_[thread].loops >>= 1; }
  bool may_be_waiting(uint32_t thread) const { return threads_[thread].loops; }

  // Names the bytes for a report.
  std::function<std::string(const void*, size_t)> describe;
  pyacl::Range gm{};

 private:
  static constexpr uint32_t kLanes = pyacl::builtins::warpSize,
                            kWarps = pyacl::kMostThreads / kLanes;
  static constexpr size_t kCellBytes = 4;
  // Between two barriers it remembers so many lines of GM, and all of UB.
  static constexpr uint32_t kGmLines = 1 << 15, kLines = kGmLines + (1 << 13);
  static constexpr uint32_t kCellsInLine = kCacheLine / kCellBytes;
  static constexpr uint32_t kMostLoggedInLine = 2 * kLanes, kLogged = kLines * kMostLoggedInLine;
  static constexpr int kSiteBits = 12;

  // One word, since the table's size decides the speed.
  struct Touch {
    uint64_t time : 35;
    uint64_t thread : 11;
    uint64_t bytes : 4;  // One bit for each.
    uint64_t kind : 2;
    uint64_t site : kSiteBits;
  };

  // The latest write, and the latest two reads or atomics that differ in their warp or kind.
  struct Cell {
    Touch write;
    Touch others[2];
  };

  // Most lines are only read, or belong to one warp. Their accesses are only logged, and go into
  // cells once one may race.
  struct CacheLine {
    static constexpr uint8_t kSeveral = 0xff;

    uint64_t read, written;  // One bit for each byte.
    Cell* cells;
    uint32_t latest;  // In the log.
    uint8_t logged;
    uint8_t warp;
  };

  struct Logged {
    Touch touch;
    uint32_t previous;  // Of its line.
    uint8_t begin, end;
  };

  // A read of an array that the block has not changed. Most never need to be looked at again.
  struct QuietRead {
    Touch touch;
    uint64_t address : 48;
    uint64_t bytes : 16;
  };
  static constexpr uint32_t kQuietReads = 1 << 20;

  struct Thread {
    uint64_t sent, received;
    uint64_t loops;  // A bit for each loop that it is in: whether that may be waiting.
  };

  struct Warp {
    uint64_t met, sent, received, received_by_a_lane;
  };

  // Threads may all store one value. Only the next store shows whether this one changed anything.
  // Until one does, the cell's write has the kind kEqual, and races with no read.
  struct Doubt {
    Cell* cell;
    const void* address;
    uint8_t before[kCellBytes];
    Touch earlier, later;
    bool is_race;
  };
  static constexpr uint64_t kEqual = 3;

  // A load just before a waiting loop is its first poll, so each is judged at the next event.
  struct Load {
    const void* address;
    size_t bytes;
    const Line* line;
    uint32_t thread;
  };

  void judge(Access kind, const Load& place, bool is_poll);
  inline void judge_load(bool is_poll = false);
  uint32_t site_of(const Line* line);
  bool is_quiet(const void* address) const;
  void start_changing(const void* address);
  void enter(Touch touch, uintptr_t first, size_t bytes, bool is_poll);
  bool log(CacheLine& line, Touch touch, uint32_t begin, uint32_t end);
  void make_cells(CacheLine& line, uintptr_t address);
  void check_bytes(Cell* cells, uintptr_t line, Touch touch, uint32_t begin, uint32_t end);
  bool races(Touch earlier, Touch later) const;
  void check(Cell& cell, uintptr_t address, Touch touch);
  void write(Cell& cell, uintptr_t address, Touch touch);
  void note_send(uint32_t thread, uint64_t time);
  void settle_doubts();
  void report(uintptr_t cell, const Touch& earlier, const Touch& later);
  void forget();

  Footprint& footprint_;
  const LinePairs& peeks_;
  LineTable<CacheLine, 17> table_;
  GuardedMapping log_{sizeof(Logged) * kLogged};
  GuardedMapping cells_{sizeof(Cell) * kCellsInLine * kLines};
  GuardedMapping quiet_reads_{sizeof(QuietRead) * kQuietReads};
  std::vector<pyacl::Range> changed_arrays_;
  uint32_t quiet_ = 0, logged_ = 0, lines_ = 0, gm_lines_ = 0, lines_with_cells_ = 0;
  uint64_t now_ = 0, since_ = 0;  // Time runs on through blocks, so nothing needs clearing.
  uint32_t count_ = 0, at_barrier_ = 0;
  Doubt doubts_[kCacheLine / kCellBytes] = {};  // For the cells of the latest store.
  size_t doubt_count_ = 0;
  Load load_{};
  const Line* sites_[1 << kSiteBits] = {};  // A hash table, whose first entry stays null.
  Thread threads_[pyacl::kMostThreads] = {};
  Warp warps_[kWarps] = {};
  bool has_tiles_ = false;
  // Up to when the accesses of one warp are over for another, by the meetings of tiles.
  uint64_t over_by_tiles_[kWarps][kWarps] = {};
};

}  // namespace emu::check
