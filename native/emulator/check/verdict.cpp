#include "check/verdict.h"

#include <algorithm>

#include "aicore/kernel.h"
#include "check/footprint.h"
#include "check/races.h"
#include "check/store_barriers.h"

namespace emu::check {
namespace {

// Whether a block has read what another one wrote depends on timing, or on flags that we cannot
// see.
bool is_written_by_another_block(Run& run, const Finding& finding) {
  for (Area& area : run.touched) {
    for (const Span& span : area.spans_of(Access::kWrite)) {
      const bool has_it = span.begin <= finding.address && finding.address < span.end;
      if (has_it && span.actor.block != finding.block) return true;
    }
  }
  return false;
}

void note_writes(Session& state, const std::shared_ptr<Run>& run, Area& area) {
  const Spans& writes = area.spans_of(Access::kWrite);
  if (writes.empty()) return;
  Region& region = *area.region;
  region.last_writer = run;
  // A report of unwritten bytes names the write that ends before the first of them.
  const Span* last = nullptr;
  for (const Span& span : writes) {
    const uint8_t* next =
        span.end < region.end ? region.marks.at(span.end - region.begin) : nullptr;
    const bool has_hole = span.begin <= area.hole.address && area.hole.address < span.end;
    if ((has_hole || (next && *next == kUnwritten)) && (!last || span.end < last->end))
      last = &span;
  }
  region.last_write = (last ? *last : writes.front()).actor;
  region.hole = area.hole;
  region.narrowest_store = std::min(region.narrowest_store, area.narrowest_store);
  region.widest_store = std::max(region.widest_store, area.widest_store);
  for (const Area& source : run->touched) {
    if (source.gave_unwritten) state.unwritten_flows.emplace(region.born, source.region->born);
  }
}

}  // namespace

void file_findings(Session& state, Run& run) {
  std::sort(run.findings.begin(), run.findings.end(),
            [](const auto& a, const auto& b) { return a.finding.block < b.finding.block; });
  // The finding about the access says more than that about its index.
  std::set<const Line*> stray_lines;
  for (const auto& [detail, finding] : run.findings) {
    if (finding.rule == Rule::kOutOfBounds && detail != kBadIndex) stray_lines.insert(finding.line);
  }
  std::map<std::string, bool> is_void;  // Decided by the lowest block.
  for (auto& [detail, local] : run.findings) {
    Finding& finding = local;
    if (detail == kBadIndex && stray_lines.count(finding.line)) continue;
    const std::string key = concat(run.key({finding.line}), detail);
    if (finding.address) {
      const auto [entry, is_new] = is_void.try_emplace(key);
      if (is_new) entry->second = is_written_by_another_block(run, finding);
      if (entry->second) continue;
    }
    state.report(
        finding.rule, key, run.serial, [&] { return finding; }, finding.block, finding.count);
  }
}

void judge(const std::shared_ptr<Run>& run, const Work& work, bool failed) {
  if (!work.is_doomed()) {
    const auto footprint = std::make_unique<Footprint>();
    footprint->start(*run);
    work.trace(*footprint);
    // A device's built-in operator writes the workspace, although the emulator has no need to.
    for (const auto& [name, address, bytes] : run->origin->arguments) {
      if (name != "workspace" || !bytes || dynamic_cast<const Kernel*>(&work)) continue;
      footprint->access(Access::kWrite, address, bytes, {});
    }
    footprint->hand_in();
  }
  const LockedSession state;
  if (!run->graph_launch) state->unfinished.erase(run->serial);
  if (run->session == state->number()) {
    file_findings(*state, *run);
    for (const Area& area : run->reach) {
      if (failed) state->unreliable.try_emplace(area.region->born, run->serial + 1);
    }
    for (Area& area : run->touched) {
      report_block_races(*state, *run, area);
      note_writes(*state, run, area);
      follow_aicpu_stores(*state, run, area);
      for (const Access kind : kAccessKinds) {
        Spans& spans = area.spans_of(kind);
        if (!area.region->release || spans.empty()) continue;
        sort_spans(spans);
        report_use_after(*state, *run, spans.front().actor, area, verb_of(kind));
      }
      if (area.was_touched()) report_stream_races(*state, run, area);
    }
  }
  // Regions remember their runs, so runs must let go of their regions.
  run->reach = run->touched = {};
  run->findings = {};
  run->early.clear();
  run->locks.clear();
  run->without_pointer.clear();
  run->order.clear();
}

}  // namespace emu::check
