// Device-side waits between streams, derived from the memory that work uses.
#pragma once

#include "stream.h"

namespace pg {

// What a launch across two streams puts on each once its inputs are ordered, and a fence.
constexpr uint64_t kSubmissionsInLaunch = 4;

// For the steps after a launch: calling again from the start would run it twice. `Stream::expect`
// has made room for them, so they wait only for another thread.
template <class Step>
void insist(Step&& step) {
  for (;;) {
    try {
      return step();
    } catch (pg_status status) {
      if (status != PG_PENDING) throw;
    }
  }
}

// An event, and the submission that it was last recorded behind.
class Milestone {
 public:
  Milestone(const Bound& bound, const Context& context);
  ~Milestone();
  Milestone(const Milestone&) = delete;

  void record(const Bound& bound, const std::shared_ptr<Stream>& stream);
  void hold_up(const Bound& bound, Stream& waiter) const;
  bool is_behind(const Stream& stream, uint64_t number) const {
    return stream_.get() == &stream && number_ >= number;
  }
  uint64_t number() const { return number_; }

 private:
  const Context& context_;
  aclrtEvent event_ = nullptr;
  std::shared_ptr<Stream> stream_;
  uint64_t number_ = 0;
};

// Queues the waits that work needs, and none that is queued already. Not for two threads at once.
class StreamOrder {
 public:
  // It remembers the last `milestones` calls of `mark`.
  StreamOrder(const Bound& bound, const Context& context, size_t milestones);

  // Holds `waiter` back until other streams are done with whatever the accesses conflict with.
  void before(const Bound& bound, const std::shared_ptr<Stream>& waiter,
              const std::vector<Access>& accesses);
  // Holds `waiter` back until `source` has passed its submission `number`.
  void after(const Bound& bound, const std::shared_ptr<Stream>& waiter,
             const std::shared_ptr<Stream>& source, uint64_t number);
  // Lets others wait for the work that is queued now, without that which comes later.
  void mark(const Bound& bound, const std::shared_ptr<Stream>& stream);

 private:
  struct Wait {
    std::shared_ptr<Stream> waiter, source;
    uint64_t number;
  };

  bool is_ordered(const Stream& waiter, const Stream& source, uint64_t number) const;
  const Milestone* earliest_behind(const Stream& stream, uint64_t number) const;

  std::deque<Milestone> ring_;
  size_t next_ = 0;
  // A wait binds to the record that is the latest then, so one event serves all other waits.
  Milestone spare_;
  std::vector<Wait> queued_;
};

}  // namespace pg
