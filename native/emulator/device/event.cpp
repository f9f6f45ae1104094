#include "device/event.h"

#include <cmath>

#include "acl/acl_rt.h"
#include "device/settings.h"

namespace emu {
namespace {

constexpr uint32_t kCombinable =
    ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE;
constexpr uint32_t kWaitable =
    ACL_EVENT_SYNC | ACL_EVENT_DEVICE_USE_ONLY | ACL_EVENT_EXTERNAL | ACL_EVENT_IPC;

bool flags_are_valid(EventKind kind, uint32_t flags) {
  if (flags != 0 && (flags & ~kCombinable) == 0) return true;
  if (kind == EventKind::kEx) return flags == ACL_EVENT_IPC;
  return flags == ACL_EVENT_DEVICE_USE_ONLY || flags == ACL_EVENT_EXTERNAL;
}

void require_waitable(const Event& event) {
  if (event.flags & kWaitable) return;
  fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the event was created without ACL_EVENT_SYNC");
}

void require_running(const std::weak_ptr<Context>& recorded_in) {
  if (const auto context = recorded_in.lock()) context->require_running();
}

// An external event is the one way for a graph to signal other streams, or to wait for them.
void require_capturable(const Event& event, const Stream& stream) {
  if (!stream.capture || event.kind == EventKind::kEx || event.flags == ACL_EVENT_EXTERNAL) return;
  fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
       "a capture takes events from aclrtCreateEventExWithFlag, or with ACL_EVENT_EXTERNAL");
}

}  // namespace

void Events::fail_exhausted() {
  fail(ACL_ERROR_RT_NO_EVENT_RESOURCE, chip().name, " has ", chip().traits().max_events,
       " events per device, and all are taken");
}

void* Events::create(EventKind kind, uint32_t flags, int device) {
  if (!flags_are_valid(kind, flags)) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "flag is ", flags,
         "; pass ACL_EVENT_SYNC, ACL_EVENT_TIME_LINE, ACL_EVENT_CAPTURE_STREAM_PROGRESS or a "
         "combination of them. Other flags stand alone");
  }
  const auto event = std::make_shared<Event>();
  event->kind = kind;
  event->flags = flags;
  event->device = device;
  if (kind == EventKind::kWithFlag && (flags & kWaitable)) {
    Flags& taken = flags_[device];
    if (taken.owned + taken.borrowed >= chip().traits().max_events) fail_exhausted();
    ++taken.owned;
    event->flag = std::make_shared<Signal>();
  }
  void* handle = table_.add(event);
  if (check::is_on()) check::created(handle, "event");
  return handle;
}

void Events::destroy(const void* handle) {
  const auto event = find(handle);
  if (event->flag) --flags_[event->device].owned;
  table_.erase(handle);
  if (check::is_on()) check::destroyed(handle);
  scheduler().notify();
}

void Events::release_device(int device) {
  table_.erase_if([&](const Event& event) { return event.device == device; });
  flags_[device].owned = 0;
}

std::shared_ptr<Event> Events::find(const void* handle) const {
  if (!handle) fail(ACL_ERROR_INVALID_PARAM, "event is NULL");
  if (auto event = table_.find(handle)) return event;
  fail(ACL_ERROR_RT_INVALID_HANDLE, handle,
       " is not a live event: it was destroyed, its device was reset, or it never was one");
}

void Events::record(Lock& lock, const std::shared_ptr<Event>& event,
                    const std::shared_ptr<Stream>& stream) {
  require_capturable(*event, *stream);
  if (stream->capture && event->kind == EventKind::kEx) {
    if (event->flags & ACL_EVENT_SYNC) event->captured = stream->capture->add_record(*stream);
    return;
  }
  Flags& taken = flags_[event->device];
  const size_t borrows = !event->flag && (event->flags & kWaitable);
  const auto has_room = [&] { return taken.owned + taken.borrowed < chip().traits().max_events; };
  if (borrows && !has_room()) {
    scheduler().wait(lock, [&] { return has_room() || taken.borrowed == 0; });
    if (!has_room()) fail_exhausted();
  }
  const auto record = std::make_shared<Signal>();
  const Marker marker = [record, flag = event->flag, &taken, borrows](bool cancelled) {
    taken.borrowed -= borrows;
    record->was_dropped = cancelled;
    scheduler().set(*record);
    if (flag) scheduler().set(*flag);
  };
  taken.borrowed += borrows;
  try {
    scheduler().submit(lock, stream, marker);
  } catch (...) {
    taken.borrowed -= borrows;
    throw;
  }
  event->record = record;
  event->captured.reset();
  event->recorded_in = stream->context;
  event->recorded_on = stream;
  event->position = stream->submitted();
  event->was_reset = false;
}

void enqueue_wait(Lock& lock, const Event& event, const std::shared_ptr<Stream>& stream) {
  require_waitable(event);
  stream->context->require_running();
  if (const auto capture = event.captured ? event.captured->capture.lock() : nullptr) {
    return capture->add_wait(stream, event.captured->signal);
  }
  require_capturable(event, *stream);
  if (stream->capture && event.kind == EventKind::kEx && (event.record || event.captured)) {
    fail(ACL_ERROR_RT_CAPTURE_DEPENDENCY,
         "the stream is capturing, but the event was recorded outside this capture");
  }
  require_not_captured(event, "waited for");
  if (const Gate gate = event.flag ? event.flag : event.record) {
    // The queued pointer owns the token too, so the two leave the queue together.
    const Gate counted(gate.get(), [gate, token = event.wait_token](Signal*) {});
    scheduler().submit(lock, stream, counted);
  } else if (event.kind == EventKind::kPlain) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "the event has never been recorded");
  }
}

void enqueue_reset(Lock& lock, const std::shared_ptr<Event>& event,
                   const std::shared_ptr<Stream>& stream) {
  if (event->kind == EventKind::kEx) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
         "an event from aclrtCreateEventExWithFlag is not reset; just record it again");
  }
  require_waitable(*event);
  require_capturable(*event, *stream);
  scheduler().submit(lock, stream, Marker([event, record = event->record](bool) {
                       if (event->flag) event->flag->is_set = false;
                       if (event->record == record) event->was_reset = true;
                     }));
}

bool is_complete(Lock& lock, const Event& event) {
  require_not_captured(event, "queried");
  const auto record = event.record;
  const bool done = record ? scheduler().poll(lock, record.get(), [&] { return record->is_set; })
                           : event.kind == EventKind::kEx;
  if (record && done && check::is_on()) check::observed(record->progress);
  const auto context = event.recorded_in.lock();
  if (context && context->has_stopped_unseen()) return false;
  require_running(event.recorded_in);
  return done && !event.was_reset;
}

bool has_waiters(const Event& event) { return event.wait_token.use_count() > 1; }

std::optional<Error> synchronize(Lock& lock, const Event& event, Clock::time_point deadline) {
  require_not_captured(event, "synchronised");
  const auto record = event.record;
  const auto stream = event.recorded_on.lock();
  const uint64_t position = event.position;
  if (record && !scheduler().wait(lock, [&] { return record->is_set; }, deadline)) {
    fail(ACL_ERROR_RT_EVENT_SYNC_TIMEOUT, "the wait timed out; the work keeps running");
  }
  if (record && check::is_on()) check::observed(record->progress);
  require_running(event.recorded_in);
  if (record && record->was_dropped) {
    fail(ACL_ERROR_RT_STREAM_ABORT, "the stream was aborted before it reached the event");
  }
  return stream ? stream->faults.describe_before(position) : std::nullopt;
}

Clock::time_point completion_time(const Event& event) {
  require_not_captured(event, "timed");
  if (!event.record) fail(ACL_ERROR_RT_INTERNAL_ERROR, "an event has not been recorded");
  if (!event.record->is_set) {
    fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "an event has not completed; synchronise first");
  }
  return event.record->set_at;
}

float elapsed_ms(const Event& start, const Event& end) {
  const auto began = completion_time(start), ended = completion_time(end);
  if (!(start.flags & end.flags & ACL_EVENT_TIME_LINE)) return NAN;
  return std::chrono::duration<float, std::milli>(ended - began).count();
}

}  // namespace emu
