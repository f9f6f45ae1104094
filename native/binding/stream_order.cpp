#include "stream_order.h"

namespace pg {

Milestone::Milestone(const Bound&, const Context& context) : context_(context) {
  PG_CHECK(aclrtCreateEventExWithFlag, &event_, ACL_EVENT_SYNC);
}

Milestone::~Milestone() {
  if (context_.is_open()) release(acl.aclrtDestroyEvent, event_);
}

void Milestone::record(const Bound& bound, const std::shared_ptr<Stream>& stream) {
  number_ = stream->submit(bound, {}, nullptr, [&] {
    stream->require_no_capture("others cannot wait for its earlier work");
    PG_CHECK(aclrtRecordEvent, event_, stream->handle());
  });
  stream_ = stream;
}

void Milestone::hold_up(const Bound& bound, Stream& waiter) const {
  const uint64_t number = waiter.submit(
      bound, {}, nullptr, [&] { PG_CHECK(aclrtStreamWaitEvent, waiter.handle(), event_); });
  waiter.note_waits_for(stream_);
  if (is_observed()) observe_wait(waiter, number, stream_.get(), number_);
}

StreamOrder::StreamOrder(const Bound& bound, const Context& context, size_t milestones)
    : spare_(bound, context) {
  while (ring_.size() < milestones) ring_.emplace_back(bound, context);
}

void StreamOrder::before(const Bound& bound, const std::shared_ptr<Stream>& waiter,
                         const std::vector<Access>& accesses) {
  std::vector<std::pair<std::shared_ptr<Stream>, uint64_t>> conflicts;
  std::unique_lock lock(books());
  for (const Access& access : accesses) {
    for (const Use& use : access.block->uses()) {
      uint64_t number = access.mode == Mode::kRead ? use.last_write : use.last;
      if (use.open_scopes > 0) number = UINT64_MAX;  // Launches that we have not counted.
      if (!is_ordered(*waiter, *use.stream, number)) conflicts.emplace_back(use.stream, number);
    }
  }
  lock.unlock();
  for (const auto& [source, number] : conflicts) {
    // A new record would also wait for all that was queued since, so ask first.
    if (!earliest_behind(*source, number)) source->refresh();
    after(bound, waiter, source, number);
  }
}

void StreamOrder::after(const Bound& bound, const std::shared_ptr<Stream>& waiter,
                        const std::shared_ptr<Stream>& source, uint64_t number) {
  if (is_ordered(*waiter, *source, number)) return;
  const Milestone* milestone = earliest_behind(*source, number);
  if (!milestone) {
    spare_.record(bound, source);
    milestone = &spare_;
  }
  milestone->hold_up(bound, *waiter);
  const auto is_stale = [&](const Wait& wait) {
    return (wait.waiter == waiter && wait.source == source) || wait.source->has_passed(wait.number);
  };
  queued_.erase(std::remove_if(queued_.begin(), queued_.end(), is_stale), queued_.end());
  queued_.push_back({waiter, source, milestone->number()});
}

void StreamOrder::mark(const Bound& bound, const std::shared_ptr<Stream>& stream) {
  ring_[next_].record(bound, stream);
  next_ = (next_ + 1) % ring_.size();
}

bool StreamOrder::is_ordered(const Stream& waiter, const Stream& source, uint64_t number) const {
  if (&waiter == &source || source.has_passed(number) || source.is_destroyed()) return true;
  return std::any_of(queued_.begin(), queued_.end(), [&](const Wait& wait) {
    return wait.waiter.get() == &waiter && wait.source.get() == &source && wait.number >= number;
  });
}

const Milestone* StreamOrder::earliest_behind(const Stream& stream, uint64_t number) const {
  for (size_t age = 0; age < ring_.size(); ++age) {
    const Milestone& milestone = ring_[(next_ + age) % ring_.size()];
    if (milestone.is_behind(stream, number)) return &milestone;
  }
  return nullptr;
}

}  // namespace pg
