// The hooks through which benchmark() and trace() see work. Idle, each costs one relaxed load.
#pragma once

#include <atomic>

#include "stream/context.h"

namespace pg {

inline std::atomic<bool> any_observer{false};

inline bool is_observed() { return any_observer.load(std::memory_order_relaxed); }

struct Submission {
  const ContextGuard& guard;
  Stream& stream;
  uint64_t number;
  const std::vector<Access>& accesses;
  const char* label;
};

// Call these only if is_observed(). The first three need the stream's turn.
void observe_before(const Submission& submission);
void observe_after(const Submission& submission) noexcept;
// The stream is idle, and about to be synchronised.
void observe_idle(const ContextGuard& guard, Stream& stream) noexcept;
// Submission `number` waits for an event, which is submission `record` of `recorder` if not null.
void observe_wait(const Stream& stream, uint64_t number, const Stream* recorder, uint64_t record);
// The view that this thread's next synchronous copies are of.
void observe_host_access(const Access& access);

// A scope in which the host does device work itself, or waits for it.
class HostSpan {
 public:
  // A synchronous copy or fill. `name` must last for ever.
  HostSpan(const char* name, const Block& block, size_t bytes)
      : name(name), block(&block), bytes(bytes) {}
  // A wait.
  HostSpan(const char* name, const Stream* awaited) : name(name), awaited(awaited) {}
  HostSpan(const HostSpan&) = delete;
  HostSpan& operator=(const HostSpan&) = delete;

  ~HostSpan() {
    if (start != Clock::time_point{}) report();
  }

  const char* const name;
  const Block* const block = nullptr;
  const size_t bytes = 0;
  const Stream* const awaited = nullptr;
  const Clock::time_point start = is_observed() ? Clock::now() : Clock::time_point{};

 private:
  void report() const noexcept;
};

}  // namespace pg
