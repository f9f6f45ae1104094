// The order that flags, queues and barriers make between the pipes of one core, as vector clocks.
#pragma once

#include "pyacl/kernel_runtime.h"

namespace emu {

// Each pipe numbers its accesses. The numbers run on through blocks, so nothing needs clearing.
class PipeOrder {
 public:
  using Pipe = pyacl::Pipe;
  static constexpr int kPipes = 4;
  // Higher ids are those of queues.
  static constexpr int kFlagIds = 8;
  // One for each pipe. Every flag of every run works on these, so they are a vector of the host's.
  using Counts [[gnu::vector_size(16)]] = int32_t;

  uint32_t issue(Pipe pipe) { return (issued_ -= lane(pipe))[int(pipe)]; }
  uint32_t latest(Pipe pipe) const { return issued_[int(pipe)]; }
  // Then the owner starts with a new one, and forgets its numbers.
  static bool may_overflow(uint32_t number) { return number >> 30; }
  bool may_overflow() const {
    return may_overflow(issued_[0] | issued_[1] | issued_[2] | issued_[3]);
  }

  // Up to which number the accesses of `earlier` are over before the next of `later`.
  uint32_t over(Pipe earlier, Pipe later) const { return over_[int(later)][int(earlier)]; }
  Counts over_for(Pipe later) const { return over_[int(later)]; }
  // Accesses with no event between them are over together, so they can be merged.
  bool is_since_last_event(Pipe pipe, uint32_t number) const {
    return int32_t(number) > at_last_event_[int(pipe)];
  }

  void on_event(pyacl::PipeEvent event, Pipe from, Pipe to, int id);
  void finish_all() {
    for (Counts& over : over_) over = at_last_event_ = issued_;
  }
  // What is over once the pipe's accesses so far are.
  Counts release(Pipe pipe) {
    const Counts own = lane(pipe), latest = issued_ & own;
    at_last_event_ = (at_last_event_ & ~own) | latest;
    return (over_[int(pipe)] & ~own) | latest;
  }
  void acquire(Pipe pipe, Counts carried) {
    join(over_[int(pipe)], carried);
    if (pipe != Pipe::kScalar) return;
    // The scalar pipe issues the work of all, so what it has waited for counts for them too.
    for (Counts& over : over_) join(over, carried & ~lane(pipe));
  }
  void assume_flag(Pipe from, Pipe to) { acquire(to, release(from)); }

 private:
  static constexpr int kQueueFlags = 128;

  static Counts lane(Pipe pipe) {
    static constexpr Counts kLanes[] = {{-1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1, 0}, {0, 0, 0, -1}};
    return kLanes[int(pipe)];
  }
  static void join(Counts& counts, Counts others) { counts = counts > others ? counts : others; }

  Counts issued_{};
  Counts at_last_event_{};
  Counts over_[kPipes] = {};
  Counts flags_[kPipes][kPipes][kFlagIds] = {};
  Counts queue_flags_[kQueueFlags] = {};
  Counts tokens_[pyacl::kPipeTokens] = {};
};

[[gnu::always_inline]] inline void PipeOrder::on_event(pyacl::PipeEvent event, Pipe from, Pipe to,
                                                       int id) {
  using pyacl::PipeEvent;
  if (from >= Pipe::kAll) return finish_all();
  if (event == PipeEvent::kAcquire) return acquire(to, tokens_[id]);
  if (event == PipeEvent::kRelease) return join(tokens_[id], release(from));
  if (event == PipeEvent::kBarrier) return assume_flag(from, from);
  Counts& carried = id < kFlagIds ? flags_[int(from)][int(to)][id] : queue_flags_[id - kFlagIds];
  if (event == PipeEvent::kWait) return acquire(to, carried);
  carried = release(from);
}

}  // namespace emu
