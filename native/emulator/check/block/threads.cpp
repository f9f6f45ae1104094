#include "check/block/threads.h"

#include <cstring>

#include "device/error.h"

namespace emu::check {

void ThreadRaces::start_threads(uint32_t count) {
  // Long before the time could overflow, it starts anew.
  if (now_ >> 34) {
    forget();
    std::memset(table_.start(), 0, table_.size());
    std::memset(cells_.start(), 0, cells_.size());
    std::fill(std::begin(threads_), std::end(threads_), Thread{});
    std::fill(std::begin(warps_), std::end(warps_), Warp{});
    std::memset(over_by_tiles_, 0, sizeof over_by_tiles_);
    now_ = 0;
  }
  forget();
  count_ = count;
  has_tiles_ = false;
  for (uint32_t thread = 0; thread < count; ++thread) threads_[thread].loops = 0;
}

void ThreadRaces::end_threads(bool completed) {
  if (!completed) doubt_count_ = 0;
  forget();
  count_ = 0;
}

void ThreadRaces::arrive_at_barrier() {
  if (++at_barrier_ == count_) forget();
}

void ThreadRaces::forget() {
  judge_load();
  settle_doubts();
  since_ = ++now_;
  lines_ = gm_lines_ = at_barrier_ = 0;
}

void ThreadRaces::send(uint32_t thread) {
  judge_load();
  note_send(thread, now_);
}

void ThreadRaces::note_send(uint32_t thread, uint64_t time) {
  Warp& warp = warps_[thread / kLanes];
  threads_[thread].sent = std::max(threads_[thread].sent, time);
  warp.sent = std::max(warp.sent, warp.met);
  // A signal also speaks for the warps that the sender has met in a tile.
  for (uint32_t from = 0; has_tiles_ && from < kWarps; ++from) {
    warps_[from].sent = std::max(warps_[from].sent, over_by_tiles_[from][thread / kLanes]);
  }
}

void ThreadRaces::receive(uint32_t thread) {
  judge_load();
  warps_[thread / kLanes].received_by_a_lane = threads_[thread].received = now_;
}

void ThreadRaces::meet(uint32_t number) {
  judge_load();
  Warp& warp = warps_[number];
  warp.met = now_;
  warp.received = warp.received_by_a_lane;
}

void ThreadRaces::meet_tile(uint32_t first_thread, uint32_t count) {
  judge_load();
  const uint32_t first = first_thread / kLanes, end = first + count / kLanes;
  uint64_t received = 0;
  has_tiles_ = true;
  for (uint32_t warp = first; warp < end; ++warp) {
    received = std::max(received, warps_[warp].received_by_a_lane);
  }
  for (uint32_t from = 0; from < kWarps; ++from) {
    uint64_t* const over = over_by_tiles_[from];
    const bool is_member = from >= first && from < end;
    std::fill(over + first, over + end, is_member ? now_ : *std::max_element(over + first, over + end));
    if (!is_member) continue;
    warps_[from].met = now_;
    warps_[from].received = warps_[from].received_by_a_lane = received;
  }
}

uint32_t ThreadRaces::site_of(const Line* line) {
  constexpr uint32_t kMostTries = 64;
  const uint32_t start = number_of(line) * 0x9e3779b97f4a7c15 >> (64 - kSiteBits);
  for (uint32_t at = start; line && at < start + kMostTries; ++at) {
    const uint32_t site = at % std::size(sites_);
    if (site && !sites_[site]) sites_[site] = line;
    if (sites_[site] == line) return site;
  }
  return 0;
}

inline ThreadRaces::Cell* ThreadRaces::cell_at(uintptr_t address) {
  const uintptr_t line = address / kCacheLine;
  Entry* const table = reinterpret_cast<Entry*>(table_.start());
  for (size_t at = line * 0x9e3779b97f4a7c15 >> (64 - kTableBits);; ++at) {
    Entry& entry = table[at % (1 << kTableBits)];
    if (entry.since != since_) {
      const bool is_gm = gm.holds(reinterpret_cast<const void*>(address), 1);
      if (lines_ == kLines || (is_gm && gm_lines_ == kGmLines)) return nullptr;
      gm_lines_ += is_gm;
      entry = {line, since_,
               reinterpret_cast<Cell*>(cells_.start()) + lines_++ * (kCacheLine / kCellBytes)};
    }
    if (entry.line == line) return entry.cells + address % kCacheLine / kCellBytes;
  }
}

inline bool ThreadRaces::races(Touch earlier, Touch later) const {
  const uint32_t from = earlier.thread / kLanes, to = later.thread / kLanes;
  if (earlier.time <= since_ || from == to || !(earlier.bytes & later.bytes)) return false;
  if (earlier.time <= over_by_tiles_[from][to]) return false;
  return std::max(threads_[earlier.thread].sent, warps_[from].sent) < earlier.time ||
         std::max(threads_[later.thread].received, warps_[to].received) < earlier.time;
}

void ThreadRaces::access(Access kind, const void* address, size_t bytes, const Actor& who,
                         bool is_poll) {
  judge_load();
  if (kind != Access::kRead || is_poll) return judge(kind, address, bytes, who, is_poll);
  load_ = {address, bytes, who};
}

void ThreadRaces::judge_load(bool is_poll) {
  if (const size_t bytes = std::exchange(load_.bytes, 0)) {
    judge(Access::kRead, load_.address, bytes, load_.who, is_poll);
  }
}

void ThreadRaces::mark_loop_as_waiting(uint32_t thread) {
  threads_[thread].loops |= 1;
  judge_load(uint32_t(load_.who.thread) == thread);
}

void ThreadRaces::judge(Access kind, const void* pointer, size_t bytes, const Actor& who,
                        bool is_poll) {
  if (kind != Access::kRead) settle_doubts();
  ++now_;
  const uint32_t site = site_of(who.line);
  const uintptr_t begin = number_of(pointer), end = begin + bytes;
  for (uintptr_t address = begin / kCellBytes * kCellBytes; address < end; address += kCellBytes) {
    Cell* const cell = cell_at(address);
    if (!cell) continue;
    if (is_poll) {
      if (cell->write.time > since_) note_send(cell->write.thread, cell->write.time);
      continue;
    }
    const uint32_t mask = (address < begin ? ~0u << (begin - address) : ~0u) &
                          ((1u << std::min(end - address, kCellBytes)) - 1);
    check(*cell, address, {now_, uint64_t(who.thread), mask, uint64_t(kind), site});
  }
  if (is_poll) receive(who.thread);
}

inline void ThreadRaces::check(Cell& cell, uintptr_t address, Touch touch) {
  const auto kind = Access(touch.kind);
  if (!races(cell.write, touch)) {
    for (const Touch& other : cell.others) {
      if (other.kind == touch.kind || !races(other, touch)) continue;
      const Line *own = sites_[touch.site], *others = sites_[other.site];
      const bool is_peek = kind == Access::kAtomic ? peeks_.count({others, own})
                                                   : peeks_.count({own, others});
      const bool has_write = kind == Access::kWrite || Access(other.kind) == Access::kWrite;
      if (has_write || !is_peek) report(address, other, touch);
    }
  } else if (kind == Access::kAtomic || (kind == Access::kRead && cell.write.kind != kEqual)) {
    report(address, cell.write, touch);
  }
  if (kind == Access::kWrite) return write(cell, address, touch);
  const Touch& latest = cell.others[0];
  if (latest.thread / kLanes != touch.thread / kLanes || latest.kind != touch.kind) {
    cell.others[1] = latest;
  }
  cell.others[0] = touch;
}

void ThreadRaces::write(Cell& cell, uintptr_t address, Touch touch) {
  const Touch earlier = std::exchange(cell.write, touch);
  for (Touch& other : cell.others) other.bytes &= ~touch.bytes;
  if (earlier.time <= since_) return;
  if (!(earlier.bytes & touch.bytes)) {
    if (earlier.kind != kEqual) cell.others[1] = earlier;
    return;
  }
  const bool is_race = races(earlier, touch);
  if ((!is_race && earlier.kind != kEqual) || doubt_count_ == std::size(doubts_)) return;
  cell.write.kind = kEqual;
  const auto* first = reinterpret_cast<const void*>(address + __builtin_ctz(touch.bytes));
  Doubt& doubt = doubts_[doubt_count_++] = {&cell, first, {}, earlier, touch, is_race};
  std::memcpy(doubt.before, first, __builtin_popcount(touch.bytes));
}

void ThreadRaces::settle_doubts() {
  while (doubt_count_) {
    const Doubt& doubt = doubts_[--doubt_count_];
    if (!std::memcmp(doubt.before, doubt.address, __builtin_popcount(doubt.later.bytes))) continue;
    doubt.cell->write = doubt.later;
    const uintptr_t cell = number_of(doubt.address) / kCellBytes * kCellBytes;
    if (doubt.is_race) report(cell, doubt.earlier, doubt.later);
  }
}

void ThreadRaces::report(uintptr_t cell, const Touch& earlier, const Touch& later) {
  const auto actor_of = [&](const Touch& touch) {
    return Actor{sites_[touch.site], int32_t(pyacl::this_block().index), int16_t(touch.thread)};
  };
  // Which of the two came first is chance, so both orders are one finding, at the later line.
  const bool is_in_order = !sites_[earlier.site] || !sites_[later.site] ||
                           sites_[earlier.site]->number <= sites_[later.site]->number;
  const Touch &first = is_in_order ? earlier : later, &second = is_in_order ? later : earlier;
  footprint_.report(Rule::kThreadRace, actor_of(second), sites_[first.site], [&](Finding& finding) {
    const uint32_t common = first.bytes & second.bytes;
    const auto party = [&](const Touch& touch) {
      const auto kind = touch.kind == kEqual ? Access::kWrite : Access(touch.kind);
      return concat(noun_of(kind), ": ", footprint_.run().describe(actor_of(touch)));
    };
    finding.summary = concat("no barrier orders threads ", uint32_t(first.thread), " and ",
                             uint32_t(second.thread), ", of different warps, on ",
                             describe(reinterpret_cast<const void*>(cell + __builtin_ctz(common)),
                                      __builtin_popcount(common)));
    finding.parties = {party(first), party(second)};
    finding.remedy = sites_[first.site] == sites_[second.site]
                         ? "update it with an atomic, such as asc_atomic_add, or give each thread "
                           "its own element and put asc_syncthreads() between the rounds"
                         : "put asc_syncthreads() between them. A fence waits for nobody. To wait "
                           "for a flag, read it through a volatile pointer";
  });
}

}  // namespace emu::check
