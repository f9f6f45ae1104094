#include "check/uploads.h"

#include <string_view>

#include "check/session.h"

namespace emu::check {
namespace {

size_t hash_of(const HostRows& rows) {
  size_t hash = 0;
  for (size_t row = 0; row < rows.height; ++row) {
    const char* start = static_cast<const char*>(rows.start) + row * rows.pitch;
    hash = hash * 31 + std::hash<std::string_view>{}({start, rows.width});
  }
  return hash;
}

}  // namespace

void Uploads::note(Session& state, const std::shared_ptr<Run>& run, const HostRows* source) {
  if (has_given_up_) return;
  for (const Area& area : run->reach) {
    Region& region = *area.region;
    if (region.is_on_device) continue;
    if (!source) {
      region.last_task = run;
    } else if (region.has_room_at(number_of(source->start)) && !region.release &&
               (!region.last_task || state.awaited.covers(region.last_task->moment))) {
      by_line_[run->moment.line].push_back({run, area.region, *source, hash_of(*source)});
      return;
    }
  }
}

void Uploads::compare_awaited(Session& state) {
  for (auto line = by_line_.begin(); line != by_line_.end();) {
    auto& uploads = line->second;
    for (; !uploads.empty() && state.awaited.covers(uploads[0].run->moment); uploads.pop_front()) {
      compare(state, uploads[0]);
    }
    line = uploads.empty() ? by_line_.erase(line) : std::next(line);
  }
}

void Uploads::compare_all_from(Session& state, const Region& region) {
  for (const auto& [line, uploads] : by_line_) {
    for (const Upload& upload : uploads) {
      if (upload.region.get() == &region) compare(state, upload);
    }
  }
}

void Uploads::compare(Session& state, const Upload& upload) {
  const auto& [run, region, rows, hash] = upload;
  const auto allocation = region->allocation.lock();
  const bool has_other_writer = region->last_task && region->last_task->serial > run->serial;
  if (!allocation || region->release || has_other_writer || hash_of(rows) == hash) return;
  state.report(Rule::kStreamRace, "host" + run->key(), run->serial, [&, &run = run] {
    Finding finding = run->blame(Rule::kStreamRace);
    finding.summary = concat("the host changes ", upload.region->describe(),
                             " before it has waited for a copy that reads it");
    finding.parties = {"read: " + run->describe()};
    finding.remedy =
        "a copy reads pinned memory when it runs. Synchronise its stream, or an event behind it, "
        "before you refill the buffer, or use two buffers by turns";
    return finding;
  });
}

}  // namespace emu::check
