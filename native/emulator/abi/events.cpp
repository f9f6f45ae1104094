// Events.
#include "abi/guard.h"
#include "device/event.h"
#include "device/runtime.h"

using namespace emu;
using abi::non_null;

namespace {

aclError create_event(const char* function, aclrtEvent* event, EventKind kind, uint32_t flags) {
  return abi::locked(function, [&] {
    non_null(event, "event");
    *event = events().create(kind, flags, runtime().current()->device);
  });
}

std::shared_ptr<Event> find_older_kind(aclrtEvent handle) {
  auto event = events().find(handle);
  if (event->kind == EventKind::kEx) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
         "use aclrtQueryEventStatus for an event from aclrtCreateEventExWithFlag");
  }
  return event;
}

// As on a device, a fault before the event leaves its text, but is no failure of this call.
void wait_for(const char* function, Lock& lock, const Event& event, Clock::time_point deadline) {
  const auto fault = synchronize(lock, event, deadline);
  lock.unlock();
  if (fault) abi::add_error_text(function, fault->text);
  run_exception_callbacks();
}

}  // namespace

aclError aclrtCreateEvent(aclrtEvent* event) {
  return create_event(__func__, event, EventKind::kPlain, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE);
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flags) {
  return create_event(__func__, event, EventKind::kWithFlag, flags);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags) {
  return create_event(__func__, event, EventKind::kEx, flags);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return abi::locked(__func__, [&] { events().destroy(event); });
}

aclError aclrtRecordEvent(aclrtEvent handle, aclrtStream stream) {
  return abi::locked(__func__, [&](Lock& lock) {
    const auto event = events().find(handle);
    events().record(lock, event, runtime().own_stream(stream));
  });
}

aclError aclrtResetEvent(aclrtEvent handle, aclrtStream stream) {
  return abi::locked(__func__, [&](Lock& lock) {
    const auto event = events().find(handle);
    enqueue_reset(lock, event, runtime().own_stream(stream));
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent handle) {
  return abi::locked(__func__, [&](Lock& lock) {
    const auto event = events().find(handle);
    enqueue_wait(lock, *event, runtime().own_stream(stream));
  });
}

aclError aclrtQueryEventStatus(aclrtEvent handle, aclrtEventRecordedStatus* status) {
  return abi::locked(__func__, [&](Lock& lock) {
    non_null(status, "status");
    const auto event = events().find(handle);
    const bool is_done = is_complete(lock, *event);
    *status = is_done ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
    lock.unlock();
    if (is_done && (event->flags & ACL_EVENT_TIME_LINE)) run_exception_callbacks();
  });
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status) {
  return abi::locked(__func__, [&](Lock& lock) {
    non_null(status, "status");
    *status = is_complete(lock, *find_older_kind(event)) ? ACL_EVENT_STATUS_COMPLETE
                                                         : ACL_EVENT_STATUS_NOT_READY;
  });
}

aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status) {
  return abi::locked(__func__, [&] {
    non_null(status, "status");
    *status = has_waiters(*find_older_kind(event)) ? ACL_EVENT_WAIT_STATUS_NOT_READY
                                                   : ACL_EVENT_WAIT_STATUS_COMPLETE;
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  const char* const function = __func__;
  return abi::locked(
      function, [&](Lock& lock) { wait_for(function, lock, *events().find(event), kForever); });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent handle, int32_t timeout_ms) {
  const char* const function = __func__;
  return abi::locked(function, [&](Lock& lock) {
    const auto event = events().find(handle);
    wait_for(function, lock, *event, deadline_after(timeout_ms));
  });
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* microseconds) {
  return abi::locked(__func__, [&] {
    non_null(microseconds, "timestamp");
    const auto since_boot = completion_time(*events().find(event)).time_since_epoch();
    *microseconds = std::chrono::duration_cast<std::chrono::microseconds>(since_boot).count();
  });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent start, aclrtEvent end) {
  return abi::locked(__func__, [&] {
    non_null(ms, "ms");
    *ms = elapsed_ms(*events().find(start), *events().find(end));
  });
}
