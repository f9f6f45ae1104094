#include "stream/history.h"

namespace pg {
namespace {

// Twice what a device's queue holds. A failed task is looked up before it can leave.
constexpr size_t kMostEntries = 4096;
constexpr size_t kMostSuspects = 32;

}  // namespace

void History::add(uint64_t number, const char* label, uint32_t task, Numbers reads) {
  Occurrence call;
  if (label) {
    const bool is_repeat = !recent_.empty() && recent_.back()->label == label;
    Occurrence& latest = is_repeat ? *recent_.back() : latest_[label];
    latest.label = label;
    ++latest.in_all;
    if (latest.since_synchronised++ == 0) recent_.push_back(&latest);
    call = latest;
  }
  if (entries_.size() == kMostEntries) {
    forgotten_ = entries_.front().number;
    entries_.pop_front();
  }
  entries_.push_back({number, call, task, reads});
}

Occurrence History::next(const char* label) const {
  const auto latest = latest_.find(label);
  if (latest == latest_.end()) return {label, 1, 1};
  return {label, latest->second.in_all + 1, latest->second.since_synchronised + 1};
}

const History::Entry* History::find(uint32_t task) const {
  const auto is_it = [&](const Entry& entry) { return entry.task == task; };
  // Ids grow, and wrap.
  const auto is_later = [&](const Entry& entry) { return entry.task - task < INT32_MAX; };
  auto entry = std::find_if(entries_.begin(), entries_.end(), is_it);
  if (entry == entries_.end()) entry = std::find_if(entries_.begin(), entries_.end(), is_later);
  return entry == entries_.end() ? nullptr : &*entry;
}

std::string History::suspects() const {
  std::string lines;
  uint64_t more = 0;
  for (size_t i = 0; i < recent_.size(); ++i) {
    const uint64_t count = recent_[i]->since_synchronised;
    if (i >= kMostSuspects) {
      more += count;
      continue;
    }
    const std::string times = count > 1 ? " (" + std::to_string(count) + " times)" : "";
    lines += "  " + (recent_[i]->label + times) + "\n";
  }
  return more ? lines + "  and " + std::to_string(more) + " more\n" : lines;
}

std::string History::describe(const Occurrence& call) const {
  using std::to_string;
  if (!call.label || (call.in_all == 1 && recent_.size() <= 1 && next(call.label).in_all <= 2)) {
    return "";
  }
  std::string text = "The first to fail was " + std::string(call.label);
  if (next(call.label).in_all <= 2) return text + ".\n";
  text += ": call " + to_string(call.in_all) + " from that line on this stream (step " +
          to_string(call.in_all - 1) + ", counting from 0)";
  if (call.since_synchronised != call.in_all) {
    text += ", and call " + to_string(call.since_synchronised) + " since its last synchronisation";
  }
  return text + ".\n";
}

void History::clear() {
  entries_.clear();
  has_gather = false;
  for (Occurrence* call : recent_) call->since_synchronised = 0;
  recent_.clear();
}

}  // namespace pg
