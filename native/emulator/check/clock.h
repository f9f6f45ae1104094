// Vector clocks: how many tasks of each stream are known to be over.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace emu::check {

// The line of the host's own copies.
constexpr uint64_t kHostLine = 0;

// A task, as its stream and its number there.
struct Moment {
  uint64_t line;
  uint64_t number;
};

// Immutable, so that tasks share them. Null knows of nothing.
class SharedClock {
 public:
  SharedClock() = default;
  explicit SharedClock(Moment moment);

  bool covers(Moment moment) const;
  bool covers(const SharedClock& other) const;
  void join(const SharedClock& other);

 private:
  std::shared_ptr<const std::vector<Moment>> moments_;  // Sorted by line.
};

}  // namespace emu::check
