#include "memory/extent.h"

#include "stream/stream.h"

namespace pg {
namespace {

// Of one stream and kind in an extent. Past this precision goes, never safety.
constexpr ptrdiff_t kMostUses = 64;

template <class Items, class Condition>
void drop_if(Items& items, Condition&& condition) {
  items.erase(std::remove_if(items.begin(), items.end(), condition), items.end());
}

void widen(Use& use, const Use& added) {
  const Region &one = use.region, &other = added.region;
  use.region = {std::min(one.begin, other.begin),
                std::max(one.end, other.end),
                one.item_size == other.item_size ? one.item_size : 1,
                {}};
  use.first = std::min(use.first, added.first);
  use.last = std::max(use.last, added.last);
  if (use.first_kernel != added.first_kernel) use.first_kernel = nullptr;
  if (use.last_kernel != added.last_kernel) use.last_kernel = nullptr;
  use.open_scopes += added.open_scopes;
}

}  // namespace

bool Use::may_be_writing() const {
  return open_scopes > 0 || ((kind == kWrite || kind == kConst) && !stream->is_synchronized(last));
}

bool Use::has_completed() const { return stream->has_completed(last); }

bool Extent::is_obsolete(const std::shared_ptr<Extent>& extent) {
  if (extent.use_count() > 1) return false;
  extent->drop_finished_uses();
  return extent->uses_.empty();
}

std::shared_ptr<Extent> Extent::of(const Region& range, Owner owner) {
  auto& map = immortal<Map>();
  static size_t sweep_at = 0;
  if (map.size() >= sweep_at) {
    for (auto next = map.begin(); next != map.end();) {
      next = is_obsolete(next->second) ? map.erase(next) : std::next(next);
    }
    sweep_at = 2 * map.size() + 64;
  }

  auto next = map.upper_bound(range.begin);
  if (next != map.begin() && std::prev(next)->second->range_.end > range.begin) --next;
  const bool is_known = next != map.end() && next->second->range_.spans(range);
  if (is_known && owner == kOther && !is_obsolete(next->second)) return next->second;
  const auto whole = std::make_shared<Extent>();
  whole->range_ = range;
  whole->owner_ = owner;
  for (; next != map.end() && next->first < range.end; next = map.erase(next)) {
    if (is_obsolete(next->second)) continue;
    whole->absorb(*next->second);
    next->second->merged_into_ = whole;
  }
  return map[whole->range_.begin] = whole;
}

Extent* Extent::at(uintptr_t address) {
  const auto next = all().upper_bound(address);
  if (next == all().begin()) return nullptr;
  Extent* extent = std::prev(next)->second.get();
  return address <= extent->range_.end ? extent : nullptr;
}

void Extent::absorb(Extent& other) {
  const auto take = [](auto& ours, auto& theirs) {
    std::move(theirs.begin(), theirs.end(), std::back_inserter(ours));
    theirs.clear();
  };
  range_.begin = std::min(range_.begin, other.range_.begin);
  range_.end = std::max(range_.end, other.range_.end);
  owner_ = std::max(owner_, other.owner_);
  take(uses_, other.uses_);
  take(marks_, other.marks_);
  take(exposed, other.exposed);
}

void Extent::drop_finished_uses() {
  drop_if(uses_, [](const Use& use) { return use.has_completed() && !use.may_be_writing(); });
}

// A graph's launch is noted late, so `number` need not be the stream's latest.
void Extent::note_use(Stream& stream, uint64_t number, Use::Kind kind, const Region& region,
                      bool overwrites, const char* kernel) {
  if (region.begin == region.end) return;
  if (overwrites && !marks_.empty()) note_overwritten(region);
  overwrites &= !kernel;  // It may have read what was there.
  const auto is_alike = [&](const Use& use) {
    return use.stream.get() == &stream && use.kind == kind;
  };
  const auto is_replaced = [&](const Use& use) {
    return overwrites && is_alike(use) && use.last < number && !use.open_scopes &&
           region.covers(use.region);
  };
  for (Use& use : uses_) {
    if (!is_alike(use) || !(use.region == region)) continue;
    const bool is_fresh = stream.is_synchronized(use.last) || (overwrites && use.last < number);
    if (is_fresh || number < use.first) use.first = number, use.first_kernel = kernel;
    if (use.last <= number) use.last_kernel = kernel;
    use.last = std::max(use.last, number);
    if (overwrites && uses_.size() > 1) drop_if(uses_, is_replaced);
    return;
  }
  drop_finished_uses();
  if (overwrites) drop_if(uses_, is_replaced);
  uses_.push_back({stream.shared_from_this(), region, kind, number, number, kernel, kernel, 0});
  if (uses_.size() <= size_t{kMostUses}) return;
  if (std::count_if(uses_.begin(), uses_.end(), is_alike) > kMostUses) make_room(stream, kind);
}

// Joins the uses that touch. If that is not enough, the older ones become one.
void Extent::make_room(const Stream& stream, Use::Kind kind) {
  const auto alike = std::stable_partition(uses_.begin(), uses_.end(), [&](const Use& use) {
    return use.stream.get() != &stream || use.kind != kind;
  });
  std::sort(alike, uses_.end(),
            [](const Use& a, const Use& b) { return a.region.begin < b.region.begin; });
  auto kept = alike;
  for (auto next = alike + 1; next != uses_.end(); ++next) {
    const Region &one = kept->region, &other = next->region;
    if (!one.has_gaps() && !other.has_gaps() && other.begin <= one.end) {
      widen(*kept, *next);
    } else if (++kept != next) {
      *kept = std::move(*next);
    }
  }
  uses_.erase(kept + 1, uses_.end());
  if (uses_.end() - alike <= kMostUses) return;
  std::sort(alike, uses_.end(), [](const Use& a, const Use& b) { return a.last > b.last; });
  // Half of them, so that the next uses need no sorting.
  const auto oldest = alike + kMostUses / 2;
  for (auto next = oldest + 1; next != uses_.end(); ++next) widen(*oldest, *next);
  uses_.erase(oldest + 1, uses_.end());
}

void Extent::note_scope(const Stream& stream, const Region& region, bool opens) {
  Use* best = nullptr;
  for (Use& use : uses_) {
    if (use.stream.get() != &stream || use.kind != Use::kWrite) continue;
    if (!use.region.covers(region) || !(opens || use.open_scopes > 0)) continue;
    if (!best || use.region == region) best = &use;
  }
  if (best) best->open_scopes += opens ? 1 : -1;
}

bool Extent::is_at_rest(const Region& range, const Stream* except) const {
  return std::all_of(uses_.begin(), uses_.end(), [&](const Use& use) {
    return use.stream.get() == except || use.has_completed() || !use.region.may_overlap(range);
  });
}

void Extent::forget_contents(const Region& range) {
  drop_if(marks_, [&](const Mark& mark) { return range.spans(mark.elements.hull()); });
  auto kept = uses_.begin();
  for (Use& use : uses_) {
    if (range.spans(use.region)) {
      const auto same = std::find_if(uses_.begin(), kept, [&](const Use& other) {
        return other.stream == use.stream && other.kind == Use::kScratch && other.region == range;
      });
      if (same != kept) same->last = std::max(same->last, use.last);
      if (same != kept || use.has_completed()) continue;
      use.region = range;
      use.kind = Use::kScratch;
      use.open_scopes = 0;
    }
    if (&*kept != &use) *kept = std::move(use);
    ++kept;
  }
  uses_.erase(kept, uses_.end());
}

void Extent::require_unspoiled(const Region& region, const std::vector<Region>& overwritten_first,
                               const char* kernel) const {
  for (const Mark& mark : marks_) {
    const auto& [one, other] = mark.retried_by;
    const bool is_retry = kernel && (mark.is_before_failure || kernel == one || kernel == other);
    if (is_retry || !mark.elements.intersects(region)) continue;
    ElementSet left = mark.elements;
    for (const Region& overwritten : overwritten_first) left.remove(overwritten);
    if (!left.intersects(region)) continue;
    Failure again = repeat(mark.fault);
    again.note += "This array was written on the stream that faulted. Overwrite all of it first.\n";
    throw again;
  }
}

void Extent::note_overwritten(const Region& region) {
  for (Mark& mark : marks_) mark.elements.remove(region);
  drop_if(marks_, [](const Mark& mark) { return mark.elements.is_empty(); });
}

void Extent::spoil(const Stream& stream, uint64_t after, Numbers failed,
                   const std::shared_ptr<const Failure>& fault) {
  // The host, or the owner, overwrites such memory unseen, so a mark could never be lifted.
  if (owner_ == kPinnedPool || (owner_ == kOther && exposed.empty())) return;
  for (const Use& use : uses_) {
    if (use.stream.get() != &stream || use.kind != Use::kWrite || use.first > failed.last) continue;
    if (use.last <= after && !use.open_scopes) continue;
    const Mark added{ElementSet(use.region),
                     fault,
                     use.last_kernel && use.last < failed.first,
                     {use.first_kernel, use.last == failed.first ? use.last_kernel : nullptr}};
    // One mark for each element is enough, unless a kernel could clear the one that stays.
    const bool is_firm =
        !added.is_before_failure && added.retried_by == decltype(Mark::retried_by){};
    for (Mark& mark : marks_) {
      const bool is_alike =
          mark.is_before_failure >= added.is_before_failure && mark.retried_by == added.retried_by;
      if (is_firm || is_alike) mark.elements.remove(use.region);
    }
    drop_if(marks_, [](const Mark& mark) { return mark.elements.is_empty(); });
    marks_.push_back(added);
  }
}

void Extent::drop_abandoned_marks() {
  if (owner_ != kOther) return;
  drop_if(marks_, [&](const Mark& mark) {
    return std::none_of(exposed.begin(), exposed.end(), [&](const Block* block) {
      return block->range().may_overlap(mark.elements.hull());
    });
  });
}

}  // namespace pg
