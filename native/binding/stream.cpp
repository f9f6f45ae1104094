#include "stream.h"

#include <utility>

#include "capture.h"

namespace pg {
namespace {

constexpr uint64_t kFenceInterval = 256;
// Just short of the shortest device queue, where blocking would ignore Ctrl-C.
constexpr uint64_t kMostInFlight = 2011;
constexpr size_t kMostListedLaunches = 32;

bool is_stale_handle(const Failure& failure) { return failure.code == ACL_ERROR_RT_INVALID_HANDLE; }

}  // namespace

Stream::Stream(Context& context, aclrtStream handle, bool owned)
    : context_(context), handle_(handle), owned_(owned), serial_(pg_next_serial()) {}

Stream::Turn Stream::take_turn(Clock::time_point deadline) {
  Turn turn(turn_, std::try_to_lock);
  // The system clock, because thread sanitizers do not know the steady variant.
  if (!turn)
    (void)turn.try_lock_until(std::chrono::system_clock::now() + (deadline - Clock::now()));
  return turn;
}

Stream::Turn Stream::admit(const Bound& bound, const std::vector<Access>& accesses,
                           uint64_t count) {
  context_.require_alive();
  Turn turn(turn_, std::try_to_lock);
  if (!turn) turn = take_turn(slice_end());
  if (!turn) throw PG_PENDING;
  if (destroyed_) throw PG_CLOSED;
  if (capture_) return turn;

  const auto has_room = [&] {
    const uint64_t in_flight = submitted_ - passed_ + fences_.size() + count - 1;
    // An observer's timing events take room in the queue too.
    return in_flight < kMostInFlight / 4 || (in_flight < kMostInFlight && !is_observed());
  };
  const auto makes_room = [&] {
    fences_.empty() ? check_progress(bound) : check_fences(bound);
    return has_room();
  };
  if (!has_room() && !poll_until(slice_end(), makes_room)) {
    note_waiting_for({shared_from_this()});
    throw PG_PENDING;
  }
  const std::lock_guard lock(books());
  for (const Access& access : accesses) {
    if (access.mode == Mode::kRead) access.block->require_unspoiled(access.region);
  }
  if (is_anyone_capturing()) require_no_captured_inputs(accesses);
  fault_since_admission_ = nullptr;
  return turn;
}

uint64_t Stream::record(const Bound& bound, const std::vector<Access>& accesses,
                        const char* label) {
  if (capture_) {
    capture_->note(*this, accesses, label);
    return 0;
  }
  const auto self = shared_from_this();
  std::unique_lock lock(books());
  const uint64_t number = ++submitted_;
  for (const Access& access : accesses) {
    access.block->note_use(self, number, access.mode, access.region);
    if (fault_since_admission_) access.block->spoil(*this, fault_since_admission_);
  }
  if (label) {
    const auto same = std::find_if(launches_.begin(), launches_.end(),
                                   [&](const Launch& launch) { return launch.label == label; });
    if (same != launches_.end()) {
      ++same->count;
    } else if (launches_.size() < kMostListedLaunches) {
      launches_.push_back({label, 1});
    } else {
      ++unlisted_launches_;
    }
  }
  lock.unlock();
  if (number - std::max<uint64_t>(fenced_, passed_) >= kFenceInterval) add_fence(bound);
  return number;
}

// The launch has succeeded by now, so a failure here only means that the next launch tries again.
void Stream::add_fence(const Bound& bound) {
  if (capture_) return;
  try {
    check_fences(bound);
  } catch (const Failure&) {
    return;
  }
  aclrtEvent event = nullptr;
  if (!succeeded(acl.aclrtCreateEventExWithFlag(&event, ACL_EVENT_SYNC))) return;
  if (!succeeded(acl.aclrtRecordEvent(event, handle_)))
    return release(acl.aclrtDestroyEvent, event);
  fenced_ = submitted_;
  fences_.push_back({event, fenced_});
}

void Stream::check_fences(const Bound& bound) {
  const CheckerMode peek(PYACL_EMU_PEEK);
  while (!fences_.empty()) {
    auto status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
    if (const int code = acl.aclrtQueryEventStatus(fences_.front().event, &status)) {
      explain(bound, {code, "aclrtQueryEventStatus", take_error_text(), {}});
    }
    if (status != ACL_EVENT_RECORDED_STATUS_COMPLETE) return;
    pass(fences_.front().number);
  }
}

void Stream::check_progress(const Bound& bound) {
  if (has_passed(submitted_)) return;
  const CheckerMode peek(PYACL_EMU_PEEK);
  !capture_&& query(bound) ? pass(submitted_) : check_fences(bound);
}

void Stream::pass(uint64_t number) {
  if (has_passed(number)) return;
  if (number >= stalled_at_) stalled_ = false;
  passed_ = number;
  for (; !fences_.empty() && fences_.front().number <= number; fences_.pop_front()) {
    release(acl.aclrtDestroyEvent, fences_.front().event);
  }
}

void Stream::settle() {
  pass(submitted_);
  first_awaited_ = UINT64_MAX;
  stalled_ = false;
  std::shared_ptr<Block> released_after_unlocking;
  const std::lock_guard lock(books());
  settled_ = submitted_.load();
  launches_.clear();
  waits_for_.clear();
  suppliers_.clear();
  dependents_.clear();
  unlisted_launches_ = 0;
  released_after_unlocking.swap(workspace_);
}

Access Stream::workspace(size_t bytes) {
  std::unique_lock lock(books());
  std::shared_ptr<Block> block = workspace_;
  lock.unlock();
  if (!block || block->bytes() < bytes) {
    block = nullptr;
    release_workspace();
    block = context_.device_pool.allocate(bytes, this);
    std::shared_ptr<Block> replaced = block;
    lock.lock();
    if (!destroyed_) replaced.swap(workspace_);
    lock.unlock();
  }
  return {std::move(block), {0, static_cast<int64_t>(bytes), {}}, 1, Mode::kScratch};
}

void Stream::release_workspace() {
  std::shared_ptr<Block> released_after_unlocking;
  const std::lock_guard lock(books());
  released_after_unlocking.swap(workspace_);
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

bool Stream::synchronize(const Bound& bound, Clock::time_point deadline) {
  const HostSpan seen("synchronize", this);
  const auto is_idle = [&] { return query(bound); };
  // If other threads keep the stream busy after the awaited work has passed, they must hold off.
  const bool is_crowded = has_passed(first_awaited_) && !has_passed(submitted_);
  const uint64_t awaited = submitted_;
  while (is_crowded || poll_until(deadline, is_idle)) {
    const Turn turn = take_turn(deadline);
    if (turn && (is_crowded ? poll_until(deadline, is_idle) : is_idle())) {
      if (is_observed()) observe_idle(bound, *this);
      if (!finish_suppliers(bound, deadline)) return false;
      collect_outcome(bound);
      return true;
    }
    if (is_crowded || Clock::now() >= deadline) break;
  }
  if (awaited > 0 && awaited < submitted_)
    first_awaited_ = std::min(first_awaited_.load(), awaited);
  refresh();
  note_waiting_for({shared_from_this()});
  return false;
}

// The stream is idle, so this does not block. A query alone would not report a fault.
void Stream::collect_outcome(const Bound& bound) {
  const std::shared_lock no_device_synchronisation(context_.outcomes);
  const int code = acl.aclrtSynchronizeStream(handle_);
  if (code == ACL_SUCCESS && !deferred_) return settle();
  Failure failure = code ? Failure{code, "aclrtSynchronizeStream", take_error_text(), {}}
                         : *std::exchange(deferred_, std::nullopt);
  throw_if_stopped(bound, failure);
  if (!is_device_fault(failure.code)) throw failure;
  blame({shared_from_this()}, failure);
  settle();
  throw failure;
}

bool Stream::finish(const Bound& bound, Clock::time_point deadline) {
  try {
    return synchronize(bound, deadline);
  } catch (pg_status) {
    return true;  // Closed, which it is only once it is idle.
  } catch (const Failure& failure) {
    if (owned_ || !is_stale_handle(failure)) throw;
  }
  destroy(bound);  // Its owner has destroyed it, which waits for its work.
  return true;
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

void Stream::note_passed(uint64_t number) {
  if (const Turn turn(turn_, std::try_to_lock); turn) pass(number);
}

void Stream::give_up() {
  std::vector streams{shared_from_this()};
  for (size_t next = 0; next < streams.size(); ++next) {
    streams[next]->stall();
    const std::lock_guard lock(books());
    for (const auto& weak : streams[next]->waits_for_) {
      const auto other = weak.lock();
      if (other && !std::count(streams.begin(), streams.end(), other)) streams.push_back(other);
    }
  }
}

void Stream::stall() {
  if (!must_finish()) return;
  stalled_at_ = submitted_.load();
  stalled_ = true;
  // A fence tells later whether the stall is over, however much has been queued behind it.
  const Turn turn(turn_, std::try_to_lock);
  if (turn && !destroyed_ && !has_passed(submitted_) && fenced_ < submitted_)
    add_fence(Bound(context_));
}

bool Stream::is_quiet(const Bound& bound) noexcept {
  try {
    return !must_finish() || query(bound);
  } catch (...) {
    return true;
  }
}

bool Stream::destroy(const Bound&, bool only_if_settled) {
  const Turn turn(turn_);
  if (capture_ || (only_if_settled && !has_settled(submitted_))) return false;
  {
    const std::lock_guard nobody_is_querying(handle_in_use_);
    const std::lock_guard lock(books());
    if (only_if_settled && !owned_ && names > 0) return false;  // Borrowed again meanwhile.
    if (destroyed_.exchange(true)) return true;
    context_.forget(*this);
  }
  if (owned_) release(acl.aclrtDestroyStream, handle_);
  settle();
  return true;
}

void Stream::throw_if_stopped(const Bound&, const Failure& failure) {
  // Only under stop-on-failure does a query report a fault.
  auto status = ACL_STREAM_STATUS_NOT_READY;
  const int code = acl.aclrtStreamQuery(is_capturing_ ? nullptr : handle_, &status);
  const std::string text = code ? take_error_text() : "";
  if (!is_device_fault(code)) return;
  context_.die(failure.code == code ? failure : Failure{code, "aclrtStreamQuery", text, {}});
}

void blame(const std::vector<std::shared_ptr<Stream>>& faulty, Failure& fault) {
  const std::lock_guard lock(books());
  note_fault_for_graphs();
  const auto streams = with_dependents(faulty);
  std::string suspects;
  for (const auto& stream : streams) {
    for (const auto& [label, count] : stream->launches_) {
      const std::string times = count > 1 ? " (" + std::to_string(count) + " times)" : "";
      suspects += "  " + (label + times) + "\n";
    }
    if (const uint64_t more = stream->unlisted_launches_) {
      suspects += "  and " + std::to_string(more) + " more\n";
    }
  }
  fault.note += suspects.empty() ? "It came from work that was queued outside this package.\n"
                                 : "Queued since the last clean synchronisation:\n" + suspects;
  fault.serial = pg_next_serial();
  // Work that relied on a failed supplier is blamed before its own outcome is known.
  for (const auto& stream : faulty) {
    if (!stream->has_settled(stream->last_blamed_)) fault.cause = first_of(stream->last_fault_);
  }
  const auto shared = std::make_shared<const Failure>(fault);
  for (const auto& stream : streams) {
    stream->fault_since_admission_ = stream->last_fault_ = shared;
    stream->last_blamed_ = stream->submitted_;
  }
  for (const auto& [handle, object] : objects()) {
    auto* block = dynamic_cast<Block*>(object.get());
    if (!block) continue;
    for (const auto& stream : streams) block->spoil(*stream, shared);
  }
}

}  // namespace pg
