// A stream-ordered cache of device or pinned memory.
#pragma once

#include <map>
#include <optional>

#include "memory/block.h"

namespace pg {

class ContextGuard;

class Pool {
 public:
  struct Stats {
    size_t used = 0;  // By blocks, or by queued work whose block is gone.
    size_t cached = 0;
  };

  Pool(Context& context, bool pinned) : context_(context), pinned_(pinned) {}

  // Memory that only `stream` still uses may be handed out. Null asks for memory at rest.
  std::shared_ptr<Block> allocate(size_t bytes, const Stream* stream);
  void give_back(Memory memory);
  // Frees all that is cached and at rest. Returns whether there was any.
  bool trim(const ContextGuard& guard, bool wipes = false);
  // Frees what ACL would not, when it had a fault to report.
  void free_refused();
  Stats stats();
  bool is_empty() {
    const Stats now = stats();
    return now.used + now.cached == 0;
  }
  // Asks the streams that hold up cached memory how far they are.
  void refresh(std::optional<size_t> capacity = std::nullopt);

  // For a checker that has just been turned on.
  void show_cache_to_checker();

  bool is_pinned() const { return pinned_; }
  Context& context() const { return context_; }

 private:
  using Allocation = std::pair<std::byte*, size_t>;

  void free(const Allocation& allocation);
  std::optional<Memory> take_cached(size_t capacity, const Stream* stream);
  Memory take_new(const ContextGuard& guard, size_t capacity);
  Memory take_under_pressure(const ContextGuard& guard, size_t bytes, const Failure& first);
  // Memory without a block that queued work still uses: its size, and that work's streams.
  size_t held_up(std::optional<size_t> capacity, std::vector<std::shared_ptr<Stream>>& streams);

  Context& context_;
  const bool pinned_;
  // Guarded by state_mutex().
  std::map<size_t, std::vector<Memory>> cached_;
  std::vector<Allocation> refused_;
  size_t lent_bytes_ = 0;
};

}  // namespace pg
