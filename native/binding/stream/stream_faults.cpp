// Asking ACL for a stream's faults.
#include <utility>

#include "stream/background_wait.h"
#include "stream/faults.h"

namespace pg {
namespace {

std::optional<Failure> fault_in(const BackgroundWait& ended) {
  const auto& failure = ended.failure();
  return failure && is_device_fault(failure->code) ? failure : std::nullopt;
}

}  // namespace

void Stream::watch() {
  const std::shared_lock in_use(handle_in_use_);
  const std::lock_guard lock(watching_);
  if (destroyed_ || is_capturing_ || !must_finish() || (watch_ && !watch_->has_ended())) return;
  if (watch_ && !watched_fault_) watched_fault_ = fault_in(*watch_);
  watch_ = std::make_shared<BackgroundWait>(context_, kSynchronization, [handle = handle_] {
    const CheckerMode peek(PYACL_EMU_PEEK);
    return acl.aclrtSynchronizeStream(handle);
  });
  is_watched_ = true;
}

std::shared_ptr<BackgroundWait> Stream::latest_watch() const {
  const std::lock_guard lock(watching_);
  return watch_;
}

std::optional<Failure> Stream::watched_fault(Clock::time_point deadline) const {
  std::unique_lock lock(watching_);
  if (watched_fault_) return watched_fault_;
  const auto wait = watch_;
  lock.unlock();
  return wait && wait->ends_by(deadline) ? fault_in(*wait) : std::nullopt;
}

std::optional<Failure> Stream::end_watch() {
  if (!watch_) return std::nullopt;
  auto fault = fault_in(*std::exchange(watch_, nullptr));
  is_watched_ = false;
  return watched_fault_ ? std::exchange(watched_fault_, std::nullopt) : fault;
}

// The stream is idle, so this does not block. A query alone would not report a fault.
void Stream::fetch_outcome(const ContextGuard& guard) {
  const std::shared_lock no_device_synchronisation(context_.outcomes);
  // No watch may begin now, and take the fault from under this call.
  std::unique_lock watching(watching_);
  std::optional<Failure> failure;
  if (const int code = acl.aclrtSynchronizeStream(handle_)) {
    failure = Failure{code, kSynchronization, take_error_text(), {}};
  }
  if (!failure || is_device_fault(failure->code)) {
    if (auto earlier = end_watch()) failure = std::move(earlier);
  }
  watching.unlock();
  if (failure) throw_if_stopped(guard, *failure);
  if (failure && !is_device_fault(failure->code)) throw *failure;
  const std::lock_guard lock(state_mutex());
  note_synchronised(*this, std::move(failure));
}

void Stream::fetch_faults(const ContextGuard& guard, uint64_t number) {
  const Turn turn(turn_, std::try_to_lock);
  if (!turn || destroyed_ || is_synchronized(number)) return;
  const CheckerMode peek(PYACL_EMU_PEEK);
  try {
    if (!capture_ && query(guard)) {
      fetch_outcome(guard);
      return complete(submitted_);
    }
  } catch (const Failure& failure) {
    if (owned_ || failure.code != ACL_ERROR_RT_INVALID_HANDLE) throw;
    return;  // Its owner has destroyed it.
  }
  const auto next = std::find_if(fences_.begin(), fences_.end(),
                                 [&](const Fence& each) { return each.number >= number; });
  const Fence fence =
      completed_fence_.number >= number || next == fences_.end() ? completed_fence_ : *next;
  if (!fence.event) return;
  // The first query may only have the runtime take back the finished tasks.
  auto status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
  for (int round = 0; round < 2 && status != ACL_EVENT_RECORDED_STATUS_COMPLETE; ++round) {
    if (!succeeded(acl.aclrtQueryEventStatus(fence.event.get(), &status))) return;
  }
  if (status != ACL_EVENT_RECORDED_STATUS_COMPLETE) return;
  if (succeeded(synchronize_event(guard, fence.event.get()))) complete(fence.number);
}

int Stream::synchronize_event(const ContextGuard&, aclrtEvent event) {
  if (const int code = acl.aclrtSynchronizeEvent(event)) return code;
  const auto without_text = [&] {
    return std::find_if(outcome.faults.begin(), outcome.faults.end(), [](const Fault& fault) {
      return fault.source == Fault::kTask && fault.failure.text.empty();
    });
  };
  std::unique_lock lock(state_mutex());
  if (without_text() == outcome.faults.end()) return ACL_SUCCESS;
  lock.unlock();
  std::string text = take_error_text();
  if (const auto fault = text.empty() ? watched_fault(Clock::now()) : std::nullopt) {
    text = fault->text;
  }
  lock.lock();
  if (const auto fault = without_text(); fault != outcome.faults.end()) {
    fault->failure.text = std::move(text);
  }
  return ACL_SUCCESS;
}

// An operator hides the runtime's code behind its own.
Failure Stream::with_advice(Failure failure) const {
  if (failure.code == ACLNN_ERR_RUNTIME_ERROR && handle_ && !owned_) {
    failure.note +=
        "If the stream is of another context, make that context current while you call "
        "Stream.from_handle().\n";
  }
  return failure;
}

void Stream::defer(Failure fault) {
  const std::lock_guard lock(state_mutex());
  outcome.faults.push_back({Fault::kHost, next_number(), std::move(fault)});
}

void Stream::throw_if_stopped(const ContextGuard&, const Failure& failure) {
  // Only under stop-on-failure does a query report a fault.
  auto status = ACL_STREAM_STATUS_NOT_READY;
  const int code = acl.aclrtStreamQuery(is_capturing_ ? nullptr : handle_, &status);
  const std::string text = code ? take_error_text() : "";
  if (!is_device_fault(code)) return;
  // A synchronisation has more to say than a query.
  const Failure told = watched_fault(slice_end()).value_or(failure);
  context_.die(told.code == code ? told : Failure{code, "aclrtStreamQuery", text, {}});
}

}  // namespace pg
