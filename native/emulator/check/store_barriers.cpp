#include "check/store_barriers.h"

namespace emu::check {
namespace {

void report_read(Session& state, const Run& reader, const Area& area, const Use& stores,
                 const Overlap& overlap) {
  const Run& writer = *stores.run;
  const uintptr_t start = area.region->begin;
  state.report(Rule::kMissingStoreBarrier, writer.name, writer.serial, [&] {
    Finding finding = writer.blame(Rule::kMissingStoreBarrier, overlap.first);
    finding.summary =
        concat("an AI Core reads ", byte_range(overlap.begin - start, overlap.end - start), " of ",
               area.region->describe(), ", which the AI CPU has written without a barrier");
    finding.parties = {"write: " + writer.describe(overlap.first),
                       "read: " + reader.describe(overlap.second)};
    finding.remedy = "call AscendC::DataStoreBarrier() after the last store, before each return";
    return finding;
  });
}

}  // namespace

void follow_aicpu_stores(Session& state, const std::shared_ptr<Run>& run, Area& area) {
  std::vector<Use>& pending = area.region->aicpu_stores;
  const bool is_aicpu = run->unit == Run::Unit::kAicpu;
  if (pending.empty() && !is_aicpu) return;
  Spans fresh;
  for (const Span& span : area.spans_of(Access::kWrite)) {
    if (is_aicpu && span.phase == run->store_barriers) fresh.push_back(span);
  }
  for (const Access kind : kAccessKinds) {
    Spans spans = area.spans_of(kind);
    make_disjoint(spans);
    erase_if(pending, [&](const Use& stores) {
      const auto overlap = find_overlap(stores.spans, spans);
      if (!overlap || kind == Access::kWrite) return overlap.has_value();
      // Without an order the two tasks race, and either may have come first.
      const bool is_ordered =
          stores.moment.line == run->moment.line || run->after.covers(stores.moment);
      if (is_ordered && run->unit == Run::Unit::kAiCore) {
        report_read(state, *run, area, stores, *overlap);
      }
      return false;
    });
  }
  if (fresh.empty()) return;
  make_disjoint(fresh);
  pending.push_back({run, Access::kWrite, run->moment, 0, 0, std::move(fresh)});
}

}  // namespace emu::check
