#include "check/run.h"

#include <algorithm>

#include "core/core.h"

namespace emu::check {

std::string Area::describe() const {
  const bool is_view = begin != region->begin || end != region->end;
  const std::string what =
      is_view ? "a view of " + counted(end - begin, "byte") : region->describe();
  return name.empty() ? what : concat(name, ", ", what);
}

Area area_of(std::shared_ptr<Region> region, const Origin& origin) {
  Area area;
  area.begin = UINTPTR_MAX;
  area.end = 0;
  for (const pyaclEmuRange& view : origin.views) {
    const uintptr_t start = number_of(view.start);
    if (start < region->begin || start + view.bytes > region->end) continue;
    area.begin = std::min(area.begin, start);
    area.end = std::max(area.end, start + view.bytes);
  }
  if (!area.end) std::tie(area.begin, area.end) = std::tie(region->begin, region->end);
  for (const auto& [name, address, bytes] : origin.arguments) {
    if (number_of(address) < region->begin || number_of(address) >= region->allocation_end)
      continue;
    area.name += area.name.empty() ? name : " and " + name;
  }
  area.region = std::move(region);
  return area;
}

std::string Run::describe(const Actor& actor) const {
  std::string text = name;
  if (actor.line) text += " at " + to_text(*actor.line);
  if (actor.block != kNobody) text += concat(", block ", actor.block);
  if (actor.thread != kNobody) text += concat(", thread ", actor.thread);
  if (stream == kNobody) return text + origin->at();
  if (!graph_launch) return concat(text, ", queued", origin->at(), " on stream ", stream);
  if (origin->line()) text += ", captured" + origin->at();
  return concat(text, ", in a graph queued", graph_launch->at(), " on stream ", stream);
}

Finding Run::blame(Rule rule, const Actor& actor) const {
  constexpr std::string_view kPrefix = "kernel ";
  Finding finding;
  finding.rule = rule;
  finding.kernel = name.substr(name.rfind(kPrefix, 0) == 0 ? kPrefix.size() : 0);
  finding.line = actor.line ? actor.line : origin->line();
  finding.block = actor.block;
  finding.thread = actor.thread;
  return finding;
}

std::string Run::key(const Actor& actor) const {
  return concat(name, "@", actor.line ? concat(actor.line) : origin->key(), ";");
}

Shield::Shield() {
  if (Core* core = find_this_core()) core->hold_interruptions(1);
}

Shield::~Shield() {
  if (Core* core = find_this_core()) core->hold_interruptions(-1);
}

}  // namespace emu::check
