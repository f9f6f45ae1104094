#include "check/races.h"

#include <algorithm>

namespace emu::check {
namespace {

constexpr uintptr_t kCacheLine = 64;

// Of the spans so far: the one that reaches furthest, and the furthest of any other block.
class Frontier {
 public:
  void add(const Span& span) {
    if (!first_ || span.end > first_->end) {
      if (first_ && first_->actor.block != span.actor.block) second_ = first_;
      first_ = &span;
    } else if (span.actor.block != first_->actor.block && (!second_ || span.end > second_->end)) {
      second_ = &span;
    }
  }

  const Span* rival_of(const Span& span) const {
    const Span* other = first_ && first_->actor.block == span.actor.block ? second_ : first_;
    return other && other->end > span.begin ? other : nullptr;
  }

 private:
  const Span* first_ = nullptr;
  const Span* second_ = nullptr;
};

class BlockRaces {
 public:
  BlockRaces(Session& state, const Run& run, const Area& area)
      : state_(state), run_(run), area_(area) {}

  bool among_writes(const Spans& writes, const Spans& atomics) {
    // The last block of a counting scheme stores after all the atomics of the others.
    Frontier stores, early_stores, updates;
    auto atomic = atomics.begin();
    const auto take_atomics_before = [&](uintptr_t address) {
      for (; atomic != atomics.end() && atomic->begin < address; ++atomic) {
        clash(early_stores.rival_of(*atomic), "write", *atomic, "atomic");
        updates.add(*atomic);
      }
    };
    for (const Span& span : writes) {
      take_atomics_before(span.begin);
      clash(stores.rival_of(span), "write", span, "write");
      stores.add(span);
      if (span.actor.may_be_last) continue;
      clash(updates.rival_of(span), "atomic", span, "write");
      early_stores.add(span);
    }
    take_atomics_before(UINTPTR_MAX);
    return found_;
  }

  void among_cache_lines(const Spans& writes) {
    Frontier stores;
    for (const Span& span : writes) {
      if (!span.actor.is_scalar) continue;
      Span line = span;
      line.begin -= line.begin % kCacheLine;
      if (const Span* rival = stores.rival_of(line)) {
        report(*rival, "write", span, "write", [&](Finding& finding) {
          finding.summary = concat("blocks ", rival->actor.block, " and ", span.actor.block,
                                   " store scalars into one cache line, ",
                                   bytes(line.begin, line.begin + kCacheLine));
          finding.remedy =
              "a core writes back whole lines of 64 bytes. Give each block lines of its own, or "
              "send the values out through UB with DataCopyPad";
        });
      }
      stores.add(span);
    }
  }

 private:
  std::string bytes(uintptr_t begin, uintptr_t end) const {
    return concat(byte_range(begin - area_.begin, end - area_.begin), " of ", area_.describe());
  }

  void clash(const Span* first, const char* first_kind, const Span& second, const char* kind) {
    if (!first) return;
    report(*first, first_kind, second, kind, [&](Finding& finding) {
      finding.summary =
          concat("blocks ", first->actor.block, " and ", second.actor.block, " both write ",
                 bytes(second.begin, std::min(first->end, second.end)));
      finding.remedy = "blocks run in any order. Give each its own part, or use atomics in all";
    });
  }

  template <class Explain>
  void report(const Span& first, const char* first_kind, const Span& second,
              const char* second_kind, Explain explain) {
    found_ = true;
    const auto [low, high] = std::minmax(first.actor.line, second.actor.line);
    state_.report(Rule::kBlockRace, concat(run_.name, low, high), run_.serial, [&] {
      const Actor a = first.actor_at(std::min(second.begin, first.end - 1)), b = second.actor;
      Finding finding = run_.blame(Rule::kBlockRace, b);
      finding.parties = {concat(first_kind, ": ", run_.describe(a)),
                         concat(second_kind, ": ", run_.describe(b))};
      explain(finding);
      return finding;
    });
  }

  Session& state_;
  const Run& run_;
  const Area& area_;
  bool found_ = false;
};

void report_race(Session& state, const Region& region, const Use& one, const Use& other) {
  const bool is_in_order = std::tie(one.run->serial, one.moment.line, one.kind) <
                           std::tie(other.run->serial, other.moment.line, other.kind);
  const Use &first = is_in_order ? one : other, &second = is_in_order ? other : one;
  const auto overlap = find_overlap(first.spans, second.spans);
  if (!overlap) return;
  state.unreliable[region.born] = 0;
  const Run &a = *first.run, &b = *second.run;
  const auto keys = std::make_pair(a.key(overlap->first), b.key(overlap->second));
  const auto [low, high] = std::minmax(keys.first, keys.second);
  // Of a pair that races in several ways, the same one is shown whichever task ran first.
  const int rank = -3 * static_cast<int>(first.kind) - static_cast<int>(second.kind);
  state.report(
      Rule::kStreamRace, low + high, b.serial,
      [&] {
        const size_t more = overlap->bytes - (overlap->end - overlap->begin);
        Finding finding = b.blame(Rule::kStreamRace, overlap->second);
        finding.summary =
            concat("no event or synchronisation orders two accesses to ",
                   byte_range(overlap->begin - region.begin, overlap->end - region.begin),
                   more ? concat(" and ", more, " more") : "", " of ", region.describe());
        finding.parties = {concat(noun_of(first.kind), ": ", a.describe(overlap->first)),
                           concat(noun_of(second.kind), ": ", b.describe(overlap->second))};
        finding.remedy = b.stream == kNobody || a.stream == kNobody
                             ? "a synchronous copy waits for no stream. Synchronise the stream "
                               "first, or queue the copy on it"
                             : "record an event behind the first task, and make the second one's "
                               "stream wait for it";
        return finding;
      },
      rank);
}

bool has_same_bytes(const Spans& a, const Spans& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Span& x, const Span& y) {
    return x.begin == y.begin && x.end == y.end;
  });
}

void report_release(Session& state, const Run& run, const Actor& actor, const Region& region,
                    const Release& release) {
  state.unreliable[region.born] = 0;
  state.report(Rule::kUseAfterFree, run.key() + release.origin.key(), run.serial, [&] {
    Finding finding = run.blame(Rule::kUseAfterFree, actor);
    finding.summary = concat(region.describe(), " is released while queued work may still use it");
    finding.parties = {"use: " + run.describe(actor), release.how + release.origin.at()};
    finding.remedy = region.is_pooled
                         ? "keep it until the stream is synchronised, or queue the work inside "
                           "`with stream.using(array):`"
                         : "a free does not wait. Synchronise the stream first";
    return finding;
  });
}

}  // namespace

void report_block_races(Session& state, const Run& run, Area& area) {
  Spans &writes = area.spans_of(Access::kWrite), &atomics = area.spans_of(Access::kAtomic);
  if (writes.empty() || writes[0].actor.block == kNobody) return;
  sort_spans(writes);
  sort_spans(atomics);
  const auto look_at = [&](const Spans& some_writes, const Spans& some_atomics) {
    BlockRaces races(state, run, area);
    if (!races.among_writes(some_writes, some_atomics)) races.among_cache_lines(some_writes);
  };
  const auto is_late = [](const Span& span) { return span.phase != 0; };
  if (std::none_of(writes.begin(), writes.end(), is_late) &&
      std::none_of(atomics.begin(), atomics.end(), is_late)) {
    return look_at(writes, atomics);
  }
  std::map<uint32_t, std::pair<Spans, Spans>> phases;
  for (const Span& span : writes) phases[span.phase].first.push_back(span);
  for (const Span& span : atomics) phases[span.phase].second.push_back(span);
  for (const auto& [phase, spans] : phases) look_at(spans.first, spans.second);
}

void report_stream_races(Session& state, const std::shared_ptr<const Run>& run, Area& area) {
  Region& region = *area.region;
  std::vector<Use> fresh;
  for (const Access kind : kAccessKinds) {
    Spans& spans = area.spans_of(kind);
    make_disjoint(spans);
    if (spans.empty()) continue;
    fresh.push_back({run, kind, run->moment, spans[0].begin, spans.back().end, std::move(spans)});
  }
  // Every task to come is behind what the host had waited for when it queued the oldest of them.
  const auto oldest = state.unfinished.begin();
  const SharedClock& past = oldest == state.unfinished.end() ? state.awaited : oldest->second->host;
  const auto is_obsolete = [&](const Use& old) {
    bool is_repeated = false;
    for (const Use& use : fresh) {
      if (use.end <= old.begin || old.end <= use.begin) continue;
      const bool is_ordered = old.moment.line == use.moment.line || run->after.covers(old.moment);
      const bool conflicts = use.kind != old.kind || use.kind == Access::kWrite;
      if (!is_ordered && conflicts) report_race(state, region, old, use);
      is_repeated |= is_ordered && use.kind == old.kind && old.run->name == run->name &&
                     has_same_bytes(old.spans, use.spans) && old.run->key() == run->key();
    }
    return is_repeated || past.covers(old.moment);
  };
  erase_if(region.uses, is_obsolete);
  std::move(fresh.begin(), fresh.end(), std::back_inserter(region.uses));
}

void report_early_release(Session& state, const Region& region, const Release& release) {
  std::set<uint64_t> lines;
  const auto suspect = [&](const Run& run, const Actor& actor) {
    // What the binding has happened to see excuses only the work that it keeps memory for.
    const Origin& origin = run.graph_launch ? *run.graph_launch : *run.origin;
    const bool is_kept =
        origin.is_tracked || origin.is_from_binding || region.last_declared > run.serial;
    const SharedClock& over = is_kept ? state.seen : state.awaited;
    if (over.covers(run.moment) || !lines.insert(run.moment.line).second) return;
    report_release(state, run, actor, region, release);
  };
  for (const auto& holder : region.holders) suspect(*holder, {});
  for (const Use& use : region.uses) suspect(*use.run, use.spans.front().actor);
}

void report_use_after(Session& state, const Run& run, const Actor& actor, const Area& area,
                      const std::string& deed) {
  const Release& release = *area.region->release;
  if (release.serial > run.serial) {
    if (!release.is_deferred && !area.is_held)
      report_release(state, run, actor, *area.region, release);
    return;
  }
  state.report(Rule::kUseAfterFree, run.key(actor), run.serial, [&] {
    Finding finding = run.blame(Rule::kUseAfterFree, actor);
    finding.summary = concat(run.name, " ", deed, " ", area.describe(), ", which is gone");
    finding.parties = {"use: " + run.describe(actor), release.how + release.origin.at()};
    finding.remedy = "an address does not keep its memory alive. Release it after its last use";
    return finding;
  });
}

}  // namespace emu::check
