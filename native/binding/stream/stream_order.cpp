// Device-side waits between streams, derived from the memory that work uses.
#include "stream/faults.h"
#include "stream/graph.h"

namespace pg {

uint64_t Stream::awaited(const Stream& source) const {
  for (const Wait& wait : waits_) {
    if (wait.address == &source && !wait.source.expired()) return wait.number;
  }
  return 0;
}

// Returns the waits that the work still needs, and notes whose results it may use.
Stream::Conflicts Stream::examine(const std::vector<Access>& accesses, bool is_ordered) {
  Conflicts conflicts;
  if (!accesses.empty()) note_graph_launches(has_pending_record() ? nullptr : this);
  // What its own graphs write may not have been noted.
  if (!accesses.empty() && outcome.last_graph > outcome.judged && !has_pending_record()) {
    outcome.reads.add(0, outcome.last_graph);
  }
  for (const Access& access : accesses) {
    for (const Use& use : access.block->extent().uses()) {
      const bool is_input = use.kind == Use::kWrite && access.may_read();
      if (use.stream.get() == this) {
        const bool is_needed = is_input && use.last > outcome.judged;
        if (is_needed && use.region.may_overlap(access.region)) {
          outcome.reads.add(use.first, use.last);
        }
        continue;
      }
      const bool both_read =
          access.mode == Mode::kRead && (use.kind == Use::kRead || use.kind == Use::kConst);
      if (!is_ordered || both_read || !use.region.may_overlap(access.region)) continue;
      const Stream& source = *use.stream;
      // Another device's fault is found only by a wait on the host.
      const bool has_ended = is_input && &source.context_ != &context_
                                 ? source.is_synchronized(use.last)
                                 : use.has_completed() || use.last <= awaited(source);
      // Only an event makes ACL tell of a busy stream's faults. On an idle one it holds nothing up.
      const bool lacks_fence = is_input && use.last > source.outcome.judged &&
                               use.last > source.fenced_ && source.has_completed(source.submitted_);
      // In an open scope there are launches that we have not counted.
      if ((use.open_scopes || lacks_fence) && !source.is_destroyed() && !source.is_capturing()) {
        conflicts.emplace_back(use.stream, UINT64_MAX);
      } else if (!has_ended) {
        conflicts.emplace_back(use.stream, use.last);
      }
      if (has_ended && is_input && &use.stream->context_ == &context_) {
        add_dependency(*this, use.stream, {use.first, use.last});
      }
    }
  }
  // The latest first, so that one wait serves for each stream.
  std::sort(conflicts.begin(), conflicts.end(),
            [](const auto& a, const auto& b) { return a.second > b.second; });
  return conflicts;
}

void Stream::wait_for(const ContextGuard& guard, const std::shared_ptr<Stream>& source,
                      uint64_t number) {
  if (source.get() == this) return;
  // Pinned memory can be shared by two devices, but an event cannot.
  if (&source->context_ != &context_) {
    require_no_ban_on_waits("using pinned memory that another device's work has used");
    if (!source->finish(ContextGuard(source->context_), slice_end())) throw PG_PENDING;
    return;
  }
  {
    const std::lock_guard lock(state_mutex());
    if (number <= awaited(*source)) return;
  }
  const Fence fence = source->fence_behind(guard, number);
  if (!fence.event) return;
  const uint64_t wait = submit(guard, {}, nullptr, [&] {
    require_no_capture("it cannot wait for work outside its capture");
    PG_CHECK(aclrtStreamWaitEvent, handle_, fence.event.get());
  });
  note_waits_for(source, fence.number);
  if (is_observed()) observe_wait(*this, wait, source.get(), fence.number);
}

Stream::Fence Stream::fence_behind(const ContextGuard& guard, uint64_t number) {
  if (!owned_ && handle_ && !is_observed()) refresh();  // Its owner may have destroyed it.
  if (has_completed(number) || destroyed_) return {};
  {
    const Turn turn = take_turn(slice_end());
    if (!turn) throw PG_PENDING;
    const auto earliest = std::partition_point(
        fences_.begin(), fences_.end(), [&](const Fence& fence) { return fence.number < number; });
    if (earliest != fences_.end()) {
      last_record_ = std::max<uint64_t>(last_record_, earliest->number);
      return *earliest;
    }
  }
  Fence fence;
  try {
    submit(guard, {}, nullptr, [&] {
      require_no_capture("others cannot wait for its earlier work");
      record_fence(next_number(), true);
      fence = fences_.back();
    });
  } catch (pg_status status) {
    if (status != PG_CLOSED) throw;  // It is closed only once it is idle.
  }
  return fence;
}

void Stream::mark(const ContextGuard& guard) {
  submit(guard, {}, nullptr, [&] {
    if (!capture_) record_fence(next_number(), true);
  });
}

// A device's runtime has told of all faults before a timing event once that counts as complete.
void Stream::record_fence(uint64_t number, bool is_submission) {
  if (spare_events_.empty()) {
    aclrtEvent event = nullptr;
    PG_CHECK(aclrtCreateEventExWithFlag, &event, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE);
    spare_events_.emplace_back(event, [](void* it) { release(acl.aclrtDestroyEvent, it); });
  }
  const auto event = std::move(spare_events_.back());
  spare_events_.pop_back();
  const InContext at_home(home());
  PG_CHECK(aclrtRecordEvent, event.get(), handle_);
  fences_.push_back({event, fenced_ = number, is_submission});
  extra_tasks_ += !is_submission;
  if (is_submission) last_record_ = number;
}

void Stream::note_waits_for(const std::shared_ptr<Stream>& source, uint64_t number) {
  const std::lock_guard lock(state_mutex());
  number = std::max(number, awaited(*source));
  const auto is_replaced = [&](const Wait& wait) {
    return wait.source.expired() || wait.address == source.get();
  };
  waits_.erase(std::remove_if(waits_.begin(), waits_.end(), is_replaced), waits_.end());
  waits_.push_back({source, source.get(), number});
}

void Stream::rely_on(const std::shared_ptr<Stream>& upstream, uint64_t number) {
  {
    const std::lock_guard lock(state_mutex());
    add_dependency(*this, upstream, {number, number}, true);
  }
  const auto raised = fault_of(*upstream, number);  // Another thread may have been told already.
  const std::lock_guard lock(state_mutex());
  if (raised) outcome.fault_since_admission = raised;
}

}  // namespace pg
