#include "check/footprint.h"

#include <algorithm>
#include <cstring>

#include "aicore/modules.h"
#include "check/report/early.h"
#include "check/session.h"

namespace emu::check {
namespace {

constexpr size_t kManySpans = size_t{1} << 16;
// Larger memory is searched for a pointer once for a launch, and not by each block.
constexpr size_t kLargeTable = size_t{1} << 20;
// Arrays lie at least a guard page apart, so within half of one it is clear whose neighbour this
// is.
constexpr size_t kNearBytes = 2048;

bool holds_pointer_into(const Region& holder, const Region& target) {
  const auto allocation = holder.allocation.lock();
  if (!allocation) return false;
  for (uintptr_t at = holder.begin; at + sizeof at <= holder.end; ++at) {
    uintptr_t value;
    std::memcpy(&value, reinterpret_cast<const void*>(at), sizeof value);
    if (value >= target.begin && value <= target.end) return true;
  }
  return false;
}

}  // namespace

void Footprint::start(Run& run) {
  run_ = &run;
  phase_ = 0;
  padding = {};
  short_write = nullptr;
  areas_.clear();
  recent_.clear();
  unreachable_.clear();
  scratch_.clear();
  findings_.clear();
  reaches_registered_memory_ = false;
  for (const Area& area : run.reach) add_area(area);
}

void Footprint::add_area(Area area) {
  const void* start = reinterpret_cast<const void*>(area.region->begin);
  reaches_registered_memory_ |= !memory().is_reserved(start);
  recent_.push_back(&areas_.emplace_back(std::move(area)));
}

void Footprint::hand_in() {
  const std::lock_guard lock(run_->mutex);
  std::move(findings_.begin(), findings_.end(), std::back_inserter(run_->findings));
  for (Area& area : areas_) {
    auto& touched = run_->touched;
    const auto all = std::find_if(touched.begin(), touched.end(),
                                  [&](const Area& other) { return other.region == area.region; });
    if (all == touched.end()) {
      touched.push_back(std::move(area));
      continue;
    }
    if (all->begin != area.begin || all->end != area.end) {
      std::tie(all->begin, all->end) = std::tie(area.region->begin, area.region->end);
      all->name.clear();
    }
    for (const Access kind : kAccessKinds) {
      const Spans& spans = area.spans_of(kind);
      all->spans_of(kind).insert(all->spans_of(kind).end(), spans.begin(), spans.end());
    }
    all->narrowest_store = std::min(all->narrowest_store, area.narrowest_store);
    all->widest_store = std::max(all->widest_store, area.widest_store);
    all->hole = std::min(all->hole, area.hole);
    all->gave_unwritten |= area.gave_unwritten;
  }
  areas_.clear();
  recent_.clear();
}

Area* Footprint::access(Access kind, const volatile void* pointer, size_t bytes,
                        const Actor& actor) {
  uintptr_t address = number_of(pointer);
  Area* area = area_at(address);
  if (!area || bytes > area->end - address) area = leave_bounds(kind, address, bytes, actor);
  if (!area) return nullptr;
  note(*area, kind, address, bytes, actor);
  return address == number_of(pointer) ? area : nullptr;
}

void Footprint::take_read_for_poll(const void* pointer) {
  const uintptr_t address = number_of(pointer);
  Area* area = area_at(address);
  if (!area || area->spans_of(Access::kRead).empty()) return;
  Span& span = area->spans_of(Access::kRead).back();
  if (span.begin <= address && address < span.end) span.actor.may_have_waited = true;
}

// Narrows the access to what lies within bounds.
[[gnu::noinline]] Area* Footprint::leave_bounds(Access kind, uintptr_t& address, size_t& bytes,
                                                const Actor& actor) {
  const Shield shield;
  const Region* region = discover(address);
  if (!region && !memory().is_reserved(reinterpret_cast<const void*>(address))) {
    leave_device(kind, reinterpret_cast<const void*>(address), bytes, actor);
    return nullptr;
  }
  Area* area = nearest(address, region);
  if (area && !area->distance_to(address) && bytes <= area->end - address) return area;

  report(Rule::kOutOfBounds, actor, nullptr, [&](Finding& finding) {
    const void* last = reinterpret_cast<const void*>(address + bytes - 1);
    if (const AddressHint* hint = hint_for(run_->hints, last)) {
      finding.summary = concat(run_->name, " ", verb_of(kind), " ", hint->what);
      finding.remedy = hint->cause(hint->asked);
      return;
    }
    const bool is_evident =
        area && (region || recent_.size() == 1 || area->distance_to(address) < kNearBytes);
    const int64_t offset = area ? address - area->begin : 0;
    const std::string where =
        is_evident ? concat(byte_range(offset, offset + bytes), " of ", area->describe())
                   : counted(bytes, "byte") + " outside all that it was given";
    finding.summary = concat(run_->name, " ", verb_of(kind), " ", where);
    finding.remedy =
        is_evident || !area
            ? "keep the access within the array: check the index, and shorten the last tile"
            : "check the index, and compute offsets in 64 bits if they can pass 2^31";
  });
  if (!area) return nullptr;
  const uintptr_t end = std::min(area->end, address + std::min(bytes, UINTPTR_MAX - address));
  address = std::max(address, area->begin);
  bytes = end - address;
  return address < end ? area : nullptr;
}

// Copies may use the host's memory, and so may the AI CPU, whose heap is the host's here.
void Footprint::leave_device(Access kind, const void* address, size_t bytes, const Actor& actor) {
  if (actor.block == kNobody) return;
  const pyacl::Range variables = module_at(address).segment_around(address);
  if (variables.bytes) return add_scratch(variables);
  report(Rule::kOutOfBounds, actor, "host", [&](Finding& finding) {
    finding.summary = concat(run_->name, " ", verb_of(kind), " ", counted(bytes, "byte"), " at ",
                             address, ", which is not device memory");
    finding.remedy =
        "check the index and the pointer. A pointer in a struct must lead to device memory too";
  });
}

void Footprint::add_scratch(pyacl::Range range) {
  if (!is_scratch(range.start)) scratch_.push_back(range);
}

// Of the region's areas, or of all if it is null.
Area* Footprint::nearest(uintptr_t address, const Region* region) {
  Area* found = nullptr;
  for (Area* area : recent_) {
    if (region && area->region.get() != region) continue;
    if (!found || area->distance_to(address) < found->distance_to(address)) found = area;
  }
  return found;
}

// Memory that is no argument is the task's own if it can have read a pointer to it.
const Region* Footprint::discover(uintptr_t address) {
  for (const Area* area : recent_) {
    if (area->region->has_room_at(address)) return area->region.get();
  }
  const auto region = LockedSession()->regions.find(address, run_->serial);
  if (!region || std::count(unreachable_.begin(), unreachable_.end(), region.get())) return nullptr;
  if (!is_reachable(*region)) {
    unreachable_.push_back(region.get());
    return nullptr;
  }
  for (Area& area : areas_of(region, *run_->origin)) add_area(std::move(area));
  return region.get();
}

bool Footprint::is_reachable(const Region& region) const {
  const void* code = reinterpret_cast<const void*>(run_->instrumented);
  if (!code || module_at(code).has_pointer_into(region.begin, region.end)) return true;
  // Tables of pointers tend to be the small ones.
  std::vector<const Region*> holders;
  for (const Area& area : areas_) holders.push_back(area.region.get());
  std::sort(holders.begin(), holders.end(),
            [](auto* a, auto* b) { return a->end - a->begin < b->end - b->begin; });
  return std::any_of(holders.begin(), holders.end(), [&](const Region* holder) {
    if (holder->end - holder->begin <= kLargeTable) return holds_pointer_into(*holder, region);
    const std::lock_guard lock(run_->mutex);
    if (run_->without_pointer.count({holder, &region})) return false;
    return holds_pointer_into(*holder, region) ||
           !run_->without_pointer.emplace(holder, &region).second;
  });
}

[[gnu::always_inline]] inline void Footprint::note(Area& area, Access kind, uintptr_t address,
                                                   size_t bytes, const Actor& actor) {
  Spans& spans = area.spans_of(kind);
  uint32_t& latest = area.latest_span[static_cast<int>(kind)];
  const uintptr_t end = address + bytes, salt = number_of(actor.line) + number_of(&spans);
  const auto slot_of = [&](uintptr_t byte) -> uint32_t& {
    return slots_[(byte / 64 + salt) * 0x9e3779b97f4a7c15 >> (64 - kSlotBits)];
  };
  const auto joins = [&](uint32_t place) {
    if (place >= spans.size()) return false;
    Span& span = spans[place];
    if (address < span.begin || address > span.end || span.actor.line != actor.line ||
        span.actor.is_scalar != actor.is_scalar || span.phase != phase_ ||
        span.actor.may_have_waited != actor.may_have_waited || span.actor.lock != actor.lock) {
      return false;
    }
    if (end > span.end) {
      const size_t length = address - span.begin, threads = actor.thread - span.actor.thread;
      const bool is_next_thread =
          length == threads * bytes && (span.thread_bytes == bytes || threads == 1);
      if (address != span.end || !(is_next_thread || (threads == 0 && !span.thread_bytes)))
        return false;
      span.thread_bytes = is_next_thread ? bytes : 0;
      span.end = end;
    }
    slot_of(end - 1) = latest = place;
    return true;
  };
  // A thread usually goes through the spans of the thread before it, in their order.
  if (joins(latest + 1) || joins(slot_of(address - 1)) || joins(slot_of(address))) return;
  if (spans.size() == spans.capacity()) {
    const Shield shield;
    if (spans.size() >= kManySpans) make_disjoint(spans);
    spans.reserve(2 * spans.size() + 16);
  }
  slot_of(address) = slot_of(end - 1) = latest = spans.size();
  spans.push_back({address, end, actor, 0, phase_});
}

bool Footprint::fold(Rule rule, const Actor& actor, const void* detail) {
  for (auto& [its_detail, finding] : findings_) {
    if (finding.rule != rule || its_detail != detail) continue;
    if (actor.line && finding.line != actor.line) continue;
    ++finding.count;
    return true;
  }
  return false;
}

Finding& Footprint::add_finding(Rule rule, const Actor& actor, const void* detail) {
  const LockedSession state;  // An origin looks up its line under this lock.
  Finding finding = run_->blame(rule, actor);
  finding.parties = {"in " + run_->describe(actor)};
  return findings_.emplace_back(LocalFinding{detail, std::move(finding)}).finding;
}

void Footprint::announce(Finding& finding) {
  const std::string chain = call_chain ? call_chain(finding.line) : "";
  if (chain.find(", called from ") != chain.npos) finding.parties.push_back("at " + chain);
  const LockedSession state;
  if (run_->instrumented && !state->is_suppressed(finding, run_->serial))
    show_if_slow(*run_, finding);
}

const Actor* Footprint::thread_that_touched(Access kind, uintptr_t begin, uintptr_t end) {
  Area* area = area_at(begin);
  if (!area) return nullptr;
  for (const Span& span : area->spans_of(kind)) {
    if (span.actor.thread != kNobody && span.begin < end && begin < span.end) return &span.actor;
  }
  return nullptr;
}

std::string Footprint::describe(uintptr_t begin, uintptr_t end) {
  const Area* area = nearest(begin, nullptr);
  if (!area) return counted(end - begin, "byte");
  return concat(byte_range(begin - area->begin, end - area->begin), " of ", area->describe());
}

bool Footprint::has_left_its_memory() const {
  const LockedSession state;
  const auto is_out = [](const LocalFinding& local) {
    return local.finding.rule == Rule::kOutOfBounds;
  };
  const auto is_gone = [](const Area& area) { return area.region->release && area.was_touched(); };
  return std::any_of(findings_.begin(), findings_.end(), is_out) ||
         std::any_of(areas_.begin(), areas_.end(), is_gone);
}

void Footprint::bad_index(const std::string& what) {
  report(Rule::kOutOfBounds, {}, nullptr, [&](Finding& finding) {
    finding.summary = concat(run_->name, ": ", what);
    finding.remedy = "correct the index. From Python, check_indices=True raises at the call";
  });
}

}  // namespace emu::check
