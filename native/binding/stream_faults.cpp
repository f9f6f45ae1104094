// Asking ACL for a stream's faults.
#include "faults.h"

namespace pg {

// The stream is idle, so this does not block. A query alone would not report a fault.
void Stream::fetch_outcome(const Bound& bound) {
  const std::shared_lock no_device_synchronisation(context_.outcomes);
  std::optional<Failure> failure;
  if (const int code = acl.aclrtSynchronizeStream(handle_)) {
    failure = Failure{code, kSynchronization, take_error_text(), {}};
    throw_if_stopped(bound, *failure);
    if (!is_device_fault(code)) throw *failure;
  }
  const std::lock_guard lock(books());
  note_synchronised(*this, std::move(failure));
}

void Stream::fetch_faults(const Bound& bound, uint64_t number) {
  const Turn turn(turn_, std::try_to_lock);
  if (!turn || destroyed_ || has_settled(number)) return;
  const CheckerMode peek(PYACL_EMU_PEEK);
  try {
    if (!capture_ && query(bound)) {
      fetch_outcome(bound);
      return pass(submitted_);
    }
  } catch (const Failure& failure) {
    if (owned_ || failure.code != ACL_ERROR_RT_INVALID_HANDLE) throw;
    return;  // Its owner has destroyed it.
  }
  const auto next = std::find_if(fences_.begin(), fences_.end(),
                                 [&](const Fence& each) { return each.number >= number; });
  const Fence fence =
      passed_fence_.number >= number || next == fences_.end() ? passed_fence_ : *next;
  if (!fence.event) return;
  // The first query may only have the runtime take back the finished tasks.
  auto status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
  for (int round = 0; round < 2 && status != ACL_EVENT_RECORDED_STATUS_COMPLETE; ++round) {
    if (!succeeded(acl.aclrtQueryEventStatus(fence.event.get(), &status))) return;
  }
  if (status != ACL_EVENT_RECORDED_STATUS_COMPLETE) return;
  if (succeeded(synchronize_event(bound, fence.event.get()))) pass(fence.number);
}

int Stream::synchronize_event(const Bound&, aclrtEvent event) {
  if (const int code = acl.aclrtSynchronizeEvent(event)) return code;
  const auto without_text = [&] {
    return std::find_if(outcome.faults.begin(), outcome.faults.end(), [](const Fault& fault) {
      return fault.source == Fault::kTask && fault.failure.text.empty();
    });
  };
  std::unique_lock lock(books());
  if (without_text() == outcome.faults.end()) return ACL_SUCCESS;
  lock.unlock();
  std::string text = take_error_text();
  lock.lock();
  if (const auto fault = without_text(); fault != outcome.faults.end()) {
    fault->failure.text = std::move(text);
  }
  return ACL_SUCCESS;
}

void Stream::defer(Failure fault) {
  const std::lock_guard lock(books());
  outcome.faults.push_back({Fault::kHost, next_number(), std::move(fault)});
}

void Stream::throw_if_stopped(const Bound&, const Failure& failure) {
  // Only under stop-on-failure does a query report a fault.
  auto status = ACL_STREAM_STATUS_NOT_READY;
  const int code = acl.aclrtStreamQuery(is_capturing_ ? nullptr : handle_, &status);
  const std::string text = code ? take_error_text() : "";
  if (!is_device_fault(code)) return;
  context_.die(failure.code == code ? failure : Failure{code, "aclrtStreamQuery", text, {}});
}

}  // namespace pg
