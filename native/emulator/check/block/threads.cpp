#include "check/block/threads.h"

#include <cstring>

#include "device/error.h"

namespace emu::check {

void ThreadRaces::start_threads(uint32_t count) {
  // Long before the time could overflow, it starts anew.
  if (now_ >> 34) {
    forget();
    std::memset(cells_.start(), 0, cells_.size());
    std::fill(std::begin(threads_), std::end(threads_), Thread{});
    std::fill(std::begin(warps_), std::end(warps_), Warp{});
    std::memset(over_by_tiles_, 0, sizeof over_by_tiles_);
    now_ = 0;
  }
  forget();
  count_ = count;
  has_tiles_ = false;
  changed_arrays_.clear();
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
  table_.clear();
  quiet_ = logged_ = lines_ = gm_lines_ = lines_with_cells_ = at_barrier_ = 0;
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
    std::fill(over + first, over + end,
              is_member ? now_ : *std::max_element(over + first, over + end));
    if (!is_member) continue;
    warps_[from].met = now_;
    warps_[from].received = warps_[from].received_by_a_lane = received;
  }
}

inline uint32_t ThreadRaces::site_of(const Line* line) {
  constexpr uint32_t kMostTries = 64;
  const uint32_t start = number_of(line) * 0x9e3779b97f4a7c15 >> (64 - kSiteBits);
  for (uint32_t at = start; line && at < start + kMostTries; ++at) {
    const uint32_t site = at % std::size(sites_);
    if (site && !sites_[site]) sites_[site] = line;
    if (sites_[site] == line) return site;
  }
  return 0;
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
  if (kind == Access::kRead && !is_poll) {
    load_ = {address, bytes, who.line, uint32_t(who.thread)};
  } else {
    judge(kind, {address, bytes, who.line, uint32_t(who.thread)}, is_poll);
  }
}

inline void ThreadRaces::judge_load(bool is_poll) {
  if (!load_.bytes) return;
  judge(Access::kRead, load_, is_poll);
  load_.bytes = 0;
}

void ThreadRaces::mark_loop_as_waiting(uint32_t thread) {
  threads_[thread].loops |= 1;
  judge_load(load_.thread == thread);
}

void ThreadRaces::judge(Access kind, const Load& place, bool is_poll) {
  if (kind != Access::kRead && doubt_count_) settle_doubts();
  const Touch touch{++now_, place.thread, 0, uint64_t(kind), site_of(place.line)};
  if (is_quiet(place.address)) {
    if (kind == Access::kRead && !is_poll && quiet_ < kQuietReads && place.bytes <= UINT16_MAX) {
      auto* const reads = reinterpret_cast<QuietRead*>(quiet_reads_.start());
      return void(reads[quiet_++] = {touch, number_of(place.address), place.bytes});
    }
    start_changing(place.address);
  }
  enter(touch, number_of(place.address), place.bytes, is_poll);
}

inline bool ThreadRaces::is_quiet(const void* address) const {
  for (const pyacl::Range& array : changed_arrays_) {
    if (array.holds(address, 0)) return false;
  }
  return gm.holds(address, 0);
}

[[gnu::noinline]] void ThreadRaces::start_changing(const void* address) {
  const Shield shield;
  const pyacl::Range array = changed_arrays_.emplace_back(footprint_.array_at(address));
  const auto* const reads = reinterpret_cast<QuietRead*>(quiet_reads_.start());
  for (const QuietRead* read = reads; read != reads + quiet_; ++read) {
    if (!array.holds(reinterpret_cast<const void*>(read->address), 0)) continue;
    enter(read->touch, read->address, read->bytes, false);
  }
}

void ThreadRaces::enter(Touch touch, uintptr_t first, size_t bytes, bool is_poll) {
  const uintptr_t last = first + bytes;
  for (uintptr_t address = start_of_line(first); address < last; address += kCacheLine) {
    CacheLine* const line = table_.find(address, [&] {
      const bool is_gm = gm.holds(reinterpret_cast<const void*>(first), 1);
      if (lines_ == kLines || (is_gm && gm_lines_ == kGmLines)) return false;
      return gm_lines_ += is_gm, ++lines_, true;
    });
    if (!line) continue;
    const uint32_t begin = std::max(first, address) - address;
    const uint32_t end = std::min(last - address, kCacheLine);
    if (!line->cells && !is_poll && log(*line, touch, begin, end)) continue;
    if (!line->cells) make_cells(*line, address);
    if (!is_poll) {
      check_bytes(line->cells, address, touch, begin, end);
      continue;
    }
    for (uint32_t at = begin / kCellBytes; at * kCellBytes < end; ++at) {
      const Touch write = line->cells[at].write;
      if (write.time > since_) note_send(write.thread, write.time);
    }
  }
  if (is_poll)
    warps_[touch.thread / kLanes].received_by_a_lane = threads_[touch.thread].received = now_;
}

// Returns false if the access may race.
inline bool ThreadRaces::log(CacheLine& line, Touch touch, uint32_t begin, uint32_t end) {
  const uint64_t bytes = ~uint64_t{0} >> (kCacheLine - (end - begin)) << begin;
  const bool writes = Access(touch.kind) == Access::kWrite;
  const uint8_t warp = touch.thread / kLanes;
  line.warp = !line.logged || line.warp == warp ? warp : CacheLine::kSeveral;
  if (line.warp != warp && (bytes & (writes ? line.read | line.written : line.written)))
    return false;
  if (Access(touch.kind) == Access::kAtomic) return false;
  if (line.logged == kMostLoggedInLine) return false;
  (writes ? line.written : line.read) |= bytes;
  reinterpret_cast<Logged*>(log_.start())[logged_] = {touch, line.latest, uint8_t(begin),
                                                      uint8_t(end)};
  line.latest = logged_++;
  ++line.logged;
  return true;
}

[[gnu::noinline]] void ThreadRaces::make_cells(CacheLine& line, uintptr_t address) {
  line.cells = reinterpret_cast<Cell*>(cells_.start()) + lines_with_cells_++ * kCellsInLine;
  const Logged* const all = reinterpret_cast<Logged*>(log_.start());
  const Logged* own[kMostLoggedInLine];
  for (uint32_t i = 0, at = line.latest; i < line.logged; ++i, at = all[at].previous)
    own[i] = all + at;
  for (uint32_t i = line.logged; i--;) {
    check_bytes(line.cells, address, own[i]->touch, own[i]->begin, own[i]->end);
  }
}

[[gnu::noinline]] void ThreadRaces::check_bytes(Cell* cells, uintptr_t line, Touch touch,
                                                uint32_t begin, uint32_t end) {
  const uint64_t bytes = ~uint64_t{0} >> (kCacheLine - (end - begin)) << begin;
  for (uint32_t at = begin / kCellBytes; at * kCellBytes < end; ++at) {
    touch.bytes = bytes >> at * kCellBytes & 15;
    check(cells[at], line + at * kCellBytes, touch);
  }
}

inline void ThreadRaces::check(Cell& cell, uintptr_t address, Touch touch) {
  const auto kind = Access(touch.kind);
  if (!races(cell.write, touch)) {
    for (const Touch& other : cell.others) {
      if (other.kind == touch.kind || !races(other, touch)) continue;
      const Line *own = sites_[touch.site], *others = sites_[other.site];
      const bool is_peek =
          kind == Access::kAtomic ? peeks_.count({others, own}) : peeks_.count({own, others});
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

[[gnu::noinline]] void ThreadRaces::settle_doubts() {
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
    return Actor{sites_[touch.site], int32_t(pyacl::this_block().index), int32_t(touch.thread)};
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
