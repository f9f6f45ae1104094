// What a stream has been given to do, so that a fault can name the call that failed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

namespace pg {

// From the first to the last of some submissions.
struct Numbers {
  void add(uint64_t from, uint64_t to) { first = std::min(first, from), last = std::max(last, to); }
  bool meet(uint64_t from, uint64_t to) const { return first <= to && from <= last; }

  uint64_t first = UINT64_MAX;
  uint64_t last = 0;
};

// One of the calls that have the same label, which names a line of the user's.
struct Occurrence {
  const char* label = nullptr;
  uint64_t in_all = 0;
  uint64_t since_synchronised = 0;
};

// Guarded by state_mutex().
class History {
 public:
  struct Entry {
    uint64_t number;
    Occurrence call;
    uint32_t task;  // ACL's id of its last task.
    Numbers reads;  // The stream's earlier submissions whose results it may use.
  };

  void add(uint64_t number, const char* label, uint32_t task, Numbers reads);
  // What the next call with this label will be.
  Occurrence next(const char* label) const;
  // The submission that a task belongs to, or else the first one behind it.
  const Entry* find(uint32_t task) const;
  // The latest few thousand.
  const std::deque<Entry>& entries() const { return entries_; }
  // The latest submission that is no longer among them.
  uint64_t forgotten() const { return forgotten_; }
  // A line for each label.
  std::string suspects() const;
  // A sentence that tells one call from the others, or nothing if there is no other.
  std::string describe(const Occurrence& call) const;
  // After a synchronisation.
  void clear();

  bool has_gather = false;  // Whether work that takes indices is among the suspects.

 private:
  std::deque<Entry> entries_;
  uint64_t forgotten_ = 0;
  std::unordered_map<const char*, Occurrence> latest_;
  std::vector<Occurrence*> recent_;  // Those since the last synchronisation.
};

}  // namespace pg
