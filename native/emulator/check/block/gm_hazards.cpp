#include "check/block/gm_hazards.h"

#include "device/error.h"

namespace emu::check {
namespace {

// A device has finished a copy, or has evicted a line, long before so many others have followed.
constexpr size_t kMostCopies = 1 << 14, kMostLines = 1 << 12;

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
}

void GmHazards::flush(const void* address) {
  const Shield shield;
  if (!address) return cache_.clear();
  cache_.erase(start_of_line(number_of(address)));
}

void GmHazards::copy(const UbAccess& access, const void* address, size_t bytes) {
  const Shield shield;
  check_pipes(access, number_of(address), number_of(address) + bytes);
  check_cache(access, number_of(address), number_of(address) + bytes);
}

void GmHazards::check_pipes(const UbAccess& access, uintptr_t begin, uintptr_t end) {
  const bool is_out = access.pipe == Pipe::kMte3;
  auto &own = copies_[is_out], &others = copies_[!is_out];
  for (auto at = first_overlap(others, begin); at != others.end() && at->first < end; ++at) {
    const UbAccess& earlier = at->second.access;
    if (pipes_.is_over(earlier.pipe, at->second.number, access.pipe)) continue;
    footprint_.report(Rule::kPipeHazard, access.actor, earlier.actor.line, [&](Finding& finding) {
      const uintptr_t from = std::max(begin, at->first), to = std::min(end, at->second.end);
      explain_hazard(finding, footprint_.run(), earlier, access, footprint_.describe(from, to));
    });
    pipes_.assume_flag(earlier.pipe, access.pipe);
  }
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

void GmHazards::scalar(Access kind, const void* pointer, size_t bytes, const Actor& who) {
  const Shield shield;
  const uintptr_t begin = number_of(pointer), end = begin + bytes;
  for (uintptr_t address = start_of_line(begin); address < end; address += kCacheLine) {
    if (cache_.size() == kMostLines && !cache_.count(address)) cache_.clear();
    CachedLine& line = cache_[address];
    const uint64_t mask = mask_in(address, begin, end);
    if (kind == Access::kRead) {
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
