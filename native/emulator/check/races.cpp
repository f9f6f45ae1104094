#include "check/races.h"

#include <algorithm>

namespace emu::check {
namespace {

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
