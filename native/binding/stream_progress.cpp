// How far a stream has come, and waiting for the rest.
#include <utility>

#include "faults.h"

namespace pg {
namespace {

bool is_stale_handle(const Failure& failure) { return failure.code == ACL_ERROR_RT_INVALID_HANDLE; }

}  // namespace

// The launch has succeeded by now, so a failure here only means that the next launch tries again.
void Stream::add_fence(const Bound& bound) {
  if (capture_) return;
  try {
    check_fences(bound);
    if (fenced_ < submitted_) record_fence(submitted_, false);
  } catch (const Failure&) {
  }
}

void Stream::check_fences(const Bound& bound) {
  const CheckerMode peek(PYACL_EMU_PEEK);
  while (!fences_.empty()) {
    auto status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
    if (const int code = acl.aclrtQueryEventStatus(fences_.front().event.get(), &status)) {
      explain(bound, {code, "aclrtQueryEventStatus", take_error_text(), {}});
    }
    if (status != ACL_EVENT_RECORDED_STATUS_COMPLETE) return;
    pass(fences_.front().number);
  }
}

void Stream::check_progress(const Bound& bound) {
  if (has_passed(submitted_)) return;
  const CheckerMode peek(PYACL_EMU_PEEK);
  if (!capture_ && query(bound)) return pass(submitted_);
  check_fences(bound);
}

void Stream::pass(uint64_t number) {
  if (has_passed(number)) return;
  if (number >= stalled_at_) stalled_ = false;
  passed_ = number;
  for (; !fences_.empty() && fences_.front().number <= number; fences_.pop_front()) {
    extra_tasks_ -= !fences_.front().is_submission;
    Fence fence = std::exchange(passed_fence_, std::move(fences_.front()));
    // A wait binds to the record that is the latest then, so only one that is to come matters.
    if (fence.event.use_count() == 1) spare_events_.push_back(std::move(fence.event));
  }
}

void Stream::note_passed(uint64_t number) {
  if (const Turn turn(turn_, std::try_to_lock); turn) pass(number);
}

void Stream::refresh() noexcept {
  const Turn turn(turn_, std::try_to_lock);
  if (!turn) return;
  try {
    const Bound bound(context_);
    check_progress(bound);
  } catch (const Failure& failure) {
    if (context_.is_dead() || (!owned_ && is_stale_handle(failure))) pass(submitted_);
  } catch (...) {
  }
}

bool Stream::query(const Bound& bound) {
  context_.require_alive();
  const std::shared_lock in_use(handle_in_use_);
  if (destroyed_) throw PG_CLOSED;
  require_no_capture("its work cannot be waited for or queried");
  auto status = ACL_STREAM_STATUS_NOT_READY;
  if (const int code = acl.aclrtStreamQuery(handle_, &status)) {
    explain(bound, {code, "aclrtStreamQuery", take_error_text(), {}});
  }
  if (status != ACL_STREAM_STATUS_COMPLETE) return false;
  stalled_ = false;
  return true;
}

bool Stream::is_quiet(const Bound& bound) noexcept {
  try {
    return !must_finish() || query(bound);
  } catch (...) {
    return true;
  }
}

bool Stream::synchronize(const Bound& bound, Clock::time_point deadline, Raise which) {
  const HostSpan seen("synchronize", this);
  const auto is_idle = [&] { return query(bound); };
  // If other threads keep the stream busy after the awaited work has passed, they must hold off.
  const bool is_crowded = has_passed(first_awaited_) && !has_passed(submitted_);
  if (is_crowded && Clock::now() < deadline) hold_off_.renew();
  const uint64_t awaited = submitted_;
  const bool may_wait = Clock::now() < deadline;
  while (poll_until(deadline, is_idle)) {
    const Turn turn = take_turn(deadline);
    if (turn && is_idle()) {
      if (is_observed()) observe_idle(bound, *this);
      fetch_outcome(bound);
      try {
        raise_faults(bound, *this, UINT64_MAX, which);
      } catch (const Failure& failure) {
        if (failure.serial || failure.cause) settle();  // Else the search itself has failed.
        throw;
      }
      settle();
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

bool Stream::finish(const Bound& bound, Clock::time_point deadline, Raise which) {
  try {
    return synchronize(bound, deadline, which);
  } catch (pg_status) {
    return true;  // Closed, which it is only once it is idle.
  } catch (const Failure& failure) {
    if (owned_ || !is_stale_handle(failure)) throw;
  }
  destroy(bound);  // Its owner has destroyed it, which waits for its work.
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
    const std::lock_guard lock(books());
    for (const Wait& wait : streams[next]->waits_) {
      const auto other = wait.source.lock();
      if (other && !std::count(streams.begin(), streams.end(), other)) streams.push_back(other);
    }
  }
  return streams;
}

void Stream::stall() {
  hold_off_.end();
  if (!must_finish()) return;
  stalled_at_ = submitted_.load();
  stalled_ = true;
  if (destroyed_) return;
  // A fence tells later whether the stall is over, however much has been queued behind it.
  add_fence_if_free(Bound(context_));
}

void Stream::add_fence_if_free(const Bound& bound) {
  const Turn turn(turn_, std::try_to_lock);
  if (turn && !destroyed_ && !has_passed(submitted_) && fenced_ < submitted_) add_fence(bound);
}

}  // namespace pg
