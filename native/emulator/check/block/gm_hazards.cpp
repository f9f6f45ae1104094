#include "check/block/gm_hazards.h"

#include <cstring>

#include "device/error.h"

namespace emu::check {
namespace {

// A device has finished a copy, or has evicted a line, long before so many others have followed.
constexpr size_t kMostCopies = 1 << 14, kMostLines = 1 << 12, kMostThreadUses = 64;

uint64_t mask_in(uintptr_t line, uintptr_t begin, uintptr_t end) {
  const uint64_t all = ~uint64_t{0};
  return (begin > line ? all << (begin - line) : all) &
         (end < line + kCacheLine ? all >> (line + kCacheLine - end) : all);
}

template <class Copies>
auto first_overlap(Copies& copies, uintptr_t begin) {
  const auto next = copies.upper_bound(begin);
  return next != copies.begin() && std::prev(next)->second.end > begin ? std::prev(next) : next;
}

}  // namespace

void GmHazards::enter_block() {
  forget_copies();
  flush(nullptr);
}

void GmHazards::forget_copies() {
  const Shield shield;
  for (auto& copies : copies_) copies.clear();
  thread_uses_.clear();
}

void GmHazards::flush(const void* address) {
  const Shield shield;
  if (!address) return cache_.clear();
  cache_.erase(start_of_line(number_of(address)));
}

void GmHazards::copy(const UbAccess& access, const void* address, size_t bytes,
                     const void* source) {
  const Shield shield;
  const uintptr_t begin = number_of(address), end = begin + bytes;
  check_copies(Pipe::kMte3, access, begin, end,
               footprint_.array_at(address).holds(address, bytes) ? source : nullptr);
  check_copies(Pipe::kMte2, access, begin, end);
  check_threads(access, begin, end);
  remember(access, begin, end);
  check_cache(access, begin, end);
}

[[gnu::noinline]] void GmHazards::thread(const UbAccess& access, const void* address,
                                         size_t bytes) {
  const uintptr_t begin = number_of(address), end = begin + bytes;
  for (const Pipe pipe : {Pipe::kMte3, Pipe::kMte2}) check_copies(pipe, access, begin, end);
  if (const auto line = cache_.find(start_of_line(begin)); line != cache_.end()) {
    if (line->second.stored & mask_in(line->first, begin, end)) {
      report_cache("a SIMT thread uses bytes that a scalar store has left in the cache line",
                   line->first, "scalar store", line->second.storer, "thread", access.actor);
    }
  }
  const uint32_t number = pipes_.issue_for_thread();
  for (auto use = thread_uses_.rbegin(); use != thread_uses_.rend(); ++use) {
    if (!pipes_.is_since_last_event(Pipe::kVector, use->number)) break;
    if (use->kind != access.kind) continue;
    *use = {std::min(use->begin, begin), std::max(use->end, end), number, access.kind};
    return;
  }
  const Shield shield;
  if (thread_uses_.size() == kMostThreadUses) thread_uses_.erase(thread_uses_.begin());
  thread_uses_.push_back({begin, end, number, access.kind});
}

void GmHazards::check_copies(Pipe pipe, const UbAccess& access, uintptr_t begin, uintptr_t end,
                             const void* source) {
  if (pipe == Pipe::kMte2 && access.kind == Access::kRead) return;
  auto& copies = copies_[pipe == Pipe::kMte3];
  for (auto at = first_overlap(copies, begin); at != copies.end() && at->first < end; ++at) {
    const UbAccess& earlier = at->second.access;
    if (pipes_.is_over(pipe, at->second.number, access.pipe)) continue;
    if (earlier.kind == Access::kAtomic && access.kind == Access::kAtomic) continue;
    const uintptr_t from = std::max(begin, at->first), to = std::min(end, at->second.end);
    // A tail that starts early, in order to be aligned, copies some values a second time.
    const bool is_repeat = source && earlier.kind == access.kind &&
                           !std::memcmp(static_cast<const char*>(source) + (from - begin),
                                        reinterpret_cast<const void*>(from), to - from);
    if (!is_repeat) report_pipes(earlier, access, from, to);
  }
}

void GmHazards::check_threads(const UbAccess& access, uintptr_t begin, uintptr_t end) {
  for (const ThreadUse& use : thread_uses_) {
    if (use.end <= begin || end <= use.begin) continue;
    if (use.kind == access.kind && use.kind != Access::kWrite) continue;
    if (pipes_.is_over(Pipe::kVector, use.number, access.pipe)) continue;
    const Actor* thread = footprint_.thread_that_touched(use.kind, begin, end);
    if (thread) report_pipes({Pipe::kVector, use.kind, nullptr, *thread}, access, begin, end);
  }
}

void GmHazards::report_pipes(const UbAccess& earlier, const UbAccess& later, uintptr_t begin,
                             uintptr_t end) {
  pipes_.assume_flag(earlier.pipe, later.pipe);
  // The compiler adds the flag for a tensor's scalars.
  if (later.pipe == Pipe::kScalar && later.is_tensor_api() && pipes_.has_auto_sync()) return;
  footprint_.report(Rule::kPipeHazard, later.actor, earlier.actor.line, [&](Finding& finding) {
    explain_hazard(finding, footprint_.run(), earlier, later, footprint_.describe(begin, end));
  });
}

void GmHazards::remember(const UbAccess& access, uintptr_t begin, uintptr_t end) {
  auto& own = copies_[access.pipe == Pipe::kMte3];
  if (own.size() >= kMostCopies) own.clear();
  // Of earlier copies, the parts before and behind this one remain.
  for (const uintptr_t cut : {end, begin}) {
    const auto across = first_overlap(own, cut);
    if (across == own.end() || across->first >= cut) continue;
    own.emplace(cut, across->second);
    across->second.end = cut;
  }
  const auto next = own.erase(own.lower_bound(begin), own.lower_bound(end));
  own.emplace_hint(next, begin, Copy{end, pipes_.issue(access.pipe), access});
}

void GmHazards::check_cache(const UbAccess& access, uintptr_t begin, uintptr_t end) {
  auto at = cache_.lower_bound(start_of_line(begin));
  for (; at != cache_.end() && at->first < end; ++at) {
    auto& [address, line] = *at;
    const uint64_t mask = mask_in(address, begin, end);
    if (access.pipe == Pipe::kMte2) {
      if (!(line.stored & mask)) continue;
      report_cache("a copy reads bytes that a scalar store has left in the cache line", address,
                   "scalar store", line.storer, "copy", access.actor);
    } else if (line.stored) {
      report_cache("a scalar store and a copy write into one cache line", address, "scalar store",
                   line.storer, "copy", access.actor);
    } else {
      line.overwritten |= mask;
      line.overwriter = access.actor;
    }
  }
}

[[gnu::noinline]] void GmHazards::scalar(const UbAccess& access, const void* pointer,
                                         size_t bytes) {
  const Shield shield;
  const uintptr_t begin = number_of(pointer), end = begin + bytes;
  const Actor& who = access.actor;
  for (const Pipe pipe : {Pipe::kMte3, Pipe::kMte2}) check_copies(pipe, access, begin, end);
  check_threads(access, begin, end);
  for (uintptr_t address = start_of_line(begin); address < end; address += kCacheLine) {
    if (cache_.size() == kMostLines && !cache_.count(address)) cache_.clear();
    CachedLine& line = cache_[address];
    const uint64_t mask = mask_in(address, begin, end);
    if (access.kind == Access::kRead) {
      if (!(line.overwritten & mask)) continue;
      report_cache("a scalar load gets old values, since a copy has overwritten the cached line",
                   address, "copy", line.overwriter, "scalar load", who);
      continue;
    }
    if (line.overwritten &= ~mask) {
      report_cache("a scalar store will write old values back over a copy, in the cache line",
                   address, "copy", line.overwriter, "scalar store", who);
    }
    line.stored |= mask;
    line.storer = who;
  }
}

void GmHazards::report_cache(const char* what, uintptr_t line, const char* first_deed,
                             const Actor& first, const char* second_deed, const Actor& second) {
  footprint_.report(Rule::kCacheHazard, second, first.line, [&](Finding& finding) {
    const Run& run = footprint_.run();
    finding.summary = concat(what, ", ", footprint_.describe(line, line + kCacheLine));
    finding.parties = {concat(first_deed, ": ", run.describe(first)),
                       concat(second_deed, ": ", run.describe(second))};
    finding.remedy =
        "copies go past the scalar cache. Call DataCacheCleanAndInvalid between the two, keep them "
        "in separate lines of 64 bytes, or pass the scalar through UB with DataCopyPad";
  });
}

}  // namespace emu::check
