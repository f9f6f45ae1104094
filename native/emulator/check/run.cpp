#include "check/run.h"

#include <algorithm>

#include "aicore/core.h"

namespace emu::check {

std::string Area::describe() const {
  const bool is_view = begin != region->begin || end != region->end;
  const std::string what =
      is_view ? "a view of " + counted(end - begin, "byte") : region->describe();
  return name.empty() ? what : concat(name, ", ", what);
}

std::vector<Area> areas_of(const std::shared_ptr<Region>& region, const Origin& origin) {
  std::vector<std::pair<uintptr_t, uintptr_t>> views;
  for (const pyaclEmuRange& view : origin.views) {
    const uintptr_t begin = number_of(view.start), end = begin + view.bytes;
    if (begin >= region->begin && end <= region->end) views.emplace_back(begin, end);
  }
  if (views.empty()) views.emplace_back(region->begin, region->end);
  std::sort(views.begin(), views.end());

  std::vector<Area> areas;
  for (const auto& [begin, end] : views) {
    // In another library's allocation, two that only touch are likely to be two tensors.
    const bool is_apart = areas.empty() || begin > areas.back().end ||
                          (begin == areas.back().end && !region->is_pooled);
    if (is_apart) areas.emplace_back(region, begin, end);
    areas.back().end = std::max(areas.back().end, end);
  }
  for (const NamedMemory& argument : origin.arguments) {
    const uintptr_t address = number_of(argument.address);
    if (!region->has_room_at(address)) continue;
    const auto is_nearer = [&](const Area& a, const Area& b) {
      // Of two that touch there, it is the one that begins.
      return std::pair(a.distance_to(address), address == a.end) <
             std::pair(b.distance_to(address), address == b.end);
    };
    std::string& name = std::min_element(areas.begin(), areas.end(), is_nearer)->name;
    name += name.empty() ? argument.name : " and " + argument.name;
  }
  return areas;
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
