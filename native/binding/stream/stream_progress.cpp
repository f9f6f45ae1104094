// How far a stream has come, and waiting for the rest.
#include <utility>

#include "stream/capture.h"
#include "stream/faults.h"

namespace pg {
namespace {

bool is_stale_handle(const Failure& failure) { return failure.code == ACL_ERROR_RT_INVALID_HANDLE; }

}  // namespace

// The launch has succeeded by now, so a failure here only means that the next launch tries again.
void Stream::add_fence(const ContextGuard& guard) {
  if (capture_) return;
  try {
    check_fences(guard);
    if (fenced_ < submitted_) record_fence(submitted_, false);
  } catch (const Failure&) {
  }
}

void Stream::check_fences(const ContextGuard& guard) {
  const CheckerMode peek(PYACL_EMU_PEEK);
  while (!fences_.empty()) {
    auto status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
    if (const int code = acl.aclrtQueryEventStatus(fences_.front().event.get(), &status)) {
      explain(guard, {code, "aclrtQueryEventStatus", take_error_text(), {}});
    }
    if (status != ACL_EVENT_RECORDED_STATUS_COMPLETE) return;
    complete(fences_.front().number);
  }
}

void Stream::check_progress(const ContextGuard& guard) {
  if (has_completed(submitted_)) return;
  const CheckerMode peek(PYACL_EMU_PEEK);
  if (!capture_ && query(guard)) return complete(submitted_);
  check_fences(guard);
}

void Stream::complete(uint64_t number) {
  if (has_completed(number)) return;
  if (number >= stalled_at_) stalled_ = false;
  completed_ = number;
  for (; !fences_.empty() && fences_.front().number <= number; fences_.pop_front()) {
    extra_tasks_ -= !fences_.front().is_submission;
    Fence fence = std::exchange(completed_fence_, std::move(fences_.front()));
    // A wait binds to the record that is the latest then, so only one that is to come matters.
    if (fence.event.use_count() == 1) spare_events_.push_back(std::move(fence.event));
  }
}

void Stream::note_completed(uint64_t number) {
  if (const Turn turn(turn_, std::try_to_lock); turn) complete(number);
}

void Stream::refresh() noexcept {
  const Turn turn(turn_, std::try_to_lock);
  if (!turn) return;
  try {
    const ContextGuard guard(context_);
    check_progress(guard);
  } catch (const Failure& failure) {
    if (context_.is_dead() || (!owned_ && is_stale_handle(failure))) complete(submitted_);
  } catch (...) {
  }
}

bool Stream::query(const ContextGuard& guard) {
  context_.require_alive();
  const std::shared_lock in_use(handle_in_use_);
  if (destroyed_) throw PG_CLOSED;
  require_no_capture("its work cannot be waited for or queried");
  if (is_in_foreign_capture(guard)) refuse_for_foreign_capture("it cannot be waited for");
  auto status = ACL_STREAM_STATUS_NOT_READY;
  if (const int code = acl.aclrtStreamQuery(handle_, &status)) {
    explain(guard, {code, "aclrtStreamQuery", take_error_text(), {}});
  }
  if (status != ACL_STREAM_STATUS_COMPLETE) return false;
  stalled_ = false;
  return true;
}

bool Stream::is_quiet(const ContextGuard& guard) noexcept {
  try {
    return !must_finish() || query(guard);
  } catch (...) {
    return true;
  }
}

bool Stream::synchronize(const ContextGuard& guard, Clock::time_point deadline, Raise which) {
  const HostSpan seen("synchronize", this);
  const auto is_idle = [&] { return query(guard); };
  // If other threads keep the stream busy after the awaited work has completed, they must hold off.
  const bool is_crowded = has_completed(first_awaited_) && !has_completed(submitted_);
  if (is_crowded && Clock::now() < deadline) gate_.close();
  const uint64_t awaited = submitted_;
  const bool may_wait = Clock::now() < deadline;
  while (poll_until(deadline, is_idle)) {
    const Turn turn = take_turn(deadline);
    if (turn && is_idle()) {
      if (is_observed()) observe_idle(guard, *this);
      fetch_outcome(guard);
      try {
        raise_faults(guard, *this, UINT64_MAX, which);
      } catch (const Failure& failure) {
        if (failure.serial || failure.cause)
          end_synchronization();  // Else the search itself has failed.
        throw;
      }
      end_synchronization();
      return true;
    }
    if (Clock::now() >= deadline) break;
  }
  if (awaited > 0 && awaited < submitted_)
    first_awaited_ = std::min(first_awaited_.load(), awaited);
  refresh();
  if (may_wait) watch_for_faults();
  note_waiting_for({shared_from_this()});
  return false;
}

bool Stream::finish(const ContextGuard& guard, Clock::time_point deadline, Raise which) {
  try {
    return synchronize(guard, deadline, which);
  } catch (pg_status) {
    return true;  // Closed, which it is only once it is idle.
  } catch (const Failure& failure) {
    if (owned_ || !is_stale_handle(failure)) throw;
  }
  destroy(guard);  // Its owner has destroyed it, which waits for its work.
  return true;
}

void Stream::give_up() {
  for (const auto& stream : with_upstream()) stream->stall();
}

void Stream::watch_for_faults() {
  for (const auto& stream : with_upstream()) stream->watch();
}

std::vector<std::shared_ptr<Stream>> Stream::with_upstream() {
  std::vector streams{shared_from_this()};
  for (size_t next = 0; next < streams.size(); ++next) {
    const std::lock_guard lock(state_mutex());
    for (const Wait& wait : streams[next]->waits_) {
      const auto other = wait.is_over ? nullptr : wait.source.lock();
      if (other && !std::count(streams.begin(), streams.end(), other)) streams.push_back(other);
    }
  }
  return streams;
}

void Stream::stall() {
  gate_.open();
  if (!must_finish()) return;
  stalled_at_ = submitted_.load();
  stalled_ = true;
  if (destroyed_) return;
  // A fence tells later whether the stall is over, however much has been queued behind it.
  add_fence_if_free(ContextGuard(context_));
}

void Stream::add_fence_if_free(const ContextGuard& guard) {
  const Turn turn(turn_, std::try_to_lock);
  if (turn && !destroyed_ && !has_completed(submitted_) && fenced_ < submitted_) add_fence(guard);
}

}  // namespace pg
