// Events.
#include "stream/capture.h"
#include "stream/faults.h"

using namespace pg;

namespace {

class Event final : public Object, public std::enable_shared_from_this<Event> {
 public:
  struct Record {
    std::shared_ptr<Stream> stream;
    uint64_t number = 0;
  };

  // A device's runtime has told of all faults before a timing event once that counts as complete.
  explicit Event(Context& context) : context(context), user_(context) {
    context.require_alive();
    const ContextGuard guard(context);
    PG_CHECK(aclrtCreateEventExWithFlag, &handle, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE);
  }

  ~Event() override {
    if (context.is_open()) release(acl.aclrtDestroyEvent, handle);
  }

  bool needs_safe_point() const override { return true; }

  void record(const std::shared_ptr<Stream>& stream) {
    const std::lock_guard lock(mutex_);
    std::optional<CapturedRecord> captured;
    const ContextGuard guard(context);
    // Other code may record this event again, so another one has to tell how far the stream is.
    if (is_exposed) stream->mark(guard);
    const uint64_t number = stream->submit(guard, {}, nullptr, [&] {
      const auto capture = stream->capture();
      if (!capture) {
        PG_CHECK(aclrtRecordEvent, handle, stream->handle());
        return stream->note_record();
      }
      capture->keep(shared_from_this());
      captured = capture->record(*stream, handle);
    });
    latest_ = {stream, number};
    has_raised_ = false;
    captured_ = std::move(captured);
  }

  void hold_up(Stream& stream) {
    const std::lock_guard lock(mutex_);
    const ContextGuard guard(context);
    const auto capture = captured_ ? captured_->capture.lock() : nullptr;
    const uint64_t number = stream.submit(guard, {}, nullptr, [&] {
      if (capture && capture->is_open()) {
        return capture->wait(guard, stream, handle, captured_->progress);
      }
      require_not_captured("waited for");
      if (stream.is_capturing() && latest_.stream) {
        refuse_for_capture(ACL_ERROR_RT_CAPTURE_DEPENDENCY,
                           "a capturing stream cannot wait for work outside its capture; wait "
                           "before the block, or before each launch of the graph");
      }
      PG_CHECK(aclrtStreamWaitEvent, stream.handle(), handle);
      if (!latest_.stream || is_exposed) return;
      const std::lock_guard state_lock(state_mutex());
      add_dependency(stream, latest_.stream, {latest_.number, latest_.number});
    });
    if (number == 0) return;
    if (latest_.stream) stream.note_waits_for(latest_.stream, is_exposed ? 0 : latest_.number);
    if (is_observed()) observe_wait(stream, number, latest_.stream.get(), latest_.number);
  }

  Record latest() const {
    const std::lock_guard lock(mutex_);
    return latest_;
  }

  // Call when it is complete. Raises a fault of the work before it, once for each record.
  void conclude(const ContextGuard& guard) {
    const std::lock_guard lock(mutex_);
    const auto& [stream, recorded] = latest_;
    if (!stream || !query(guard)) return;  // Another thread may have recorded it again.
    is_exposed ? stream->refresh() : stream->note_completed(recorded);
    const uint64_t number =
        is_exposed && !stream->has_completed(recorded - 1) ? stream->completed() : recorded;
    try {
      if (!stream->is_synchronized(recorded)) raise_faults_until(guard, *stream, number);
      // Some other wait may have raised it. But this one is what guards the work's pinned results.
      const auto raised = has_raised_ ? nullptr : fault_of(*stream, recorded);
      if (raised) throw repeat(raised);
    } catch (const Failure& failure) {
      has_raised_ = is_device_fault(failure.code);
      throw;
    }
  }

  // Call when it is complete. Whether this reports a fault, and so clears it, is not documented.
  void synchronize(const ContextGuard& guard, const std::shared_ptr<Stream>& stream) const {
    const int code =
        stream ? stream->synchronize_event(guard, handle) : acl.aclrtSynchronizeEvent(handle);
    if (code == ACL_SUCCESS) return;
    Failure failure{code, "aclrtSynchronizeEvent", take_error_text(), {}};
    context.default_stream()->throw_if_stopped(guard, failure);
    if (stream && is_device_fault(code)) blame({stream}, failure);
    throw failure;
  }

  bool is_complete(const ContextGuard& guard) const {
    const std::lock_guard lock(mutex_);
    return query(guard);
  }

  Context& context;
  aclrtEvent handle = nullptr;
  std::atomic<bool> is_exposed{false};  // Other code has the handle, and may record it unseen.

 private:
  // These need the mutex.
  void raise_faults_until(const ContextGuard& guard, Stream& stream, uint64_t number) const {
    const CheckerMode peek(PYACL_EMU_PEEK);
    const bool is_last = number + 1 == stream.next_number() && !stream.is_capturing();
    if (is_last && stream.finish(guard, Clock::now(), Raise::kAll)) return;
    stream.fetch_faults(guard, number);
    synchronize(guard, latest_.stream);
    try {
      raise_faults(guard, stream, number, Raise::kAll);
    } catch (const Failure& failure) {
      if (failure.serial) confirm(stream, number);
      throw;
    }
    confirm(stream, number);
  }

  // Before CANN 9 another library may have taken the one exception callback.
  static void confirm(Stream& stream, uint64_t number) {
    if (!acl.aclrtExceptionInfoCallbackRegister) return;
    const std::lock_guard lock(state_mutex());
    stream.outcome.confirmed = std::max(stream.outcome.confirmed, number);
  }

  bool query(const ContextGuard& guard) const {
    context.require_alive();
    require_not_captured("queried, synchronised or timed");
    auto status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
    if (const int code = acl.aclrtQueryEventStatus(handle, &status)) {
      const auto& stream = latest_.stream && !latest_.stream->is_destroyed()
                               ? latest_.stream
                               : context.default_stream();
      stream->explain(guard, {code, "aclrtQueryEventStatus", take_error_text(), {}});
    }
    return status == ACL_EVENT_RECORDED_STATUS_COMPLETE;
  }

  void require_not_captured(const char* verb) const {
    if (!captured_) return;
    refuse_for_capture(ACL_ERROR_RT_EVENT_CAPTURED,
                       std::string("this event was last recorded in a capture, where it only "
                                   "orders streams. It cannot be ") +
                           verb + " until you record it again outside");
  }

  ContextUser user_;
  mutable std::mutex mutex_;
  Record latest_;
  bool has_raised_ = false;
  std::optional<CapturedRecord> captured_;
};

}  // namespace

pg_status pg_event_create(int device, pg_handle* event) {
  return guarded([&] { *event = publish(std::make_shared<Event>(Context::of(device))); });
}

pg_status pg_event_raw(pg_handle handle, void** raw) {
  return guarded([&] {
    const auto event = find<Event>(handle);
    event->is_exposed = true;
    *raw = event->handle;
  });
}

pg_status pg_event_record(pg_handle handle, pg_handle stream_handle) {
  return guarded([&] {
    const auto event = find<Event>(handle);
    event->record(find_stream(event->context, stream_handle));
  });
}

pg_status pg_event_hold_up(pg_handle handle, pg_handle stream_handle) {
  return guarded([&] {
    const auto event = find<Event>(handle);
    event->hold_up(*find_stream(event->context, stream_handle));
  });
}

pg_status pg_event_query(pg_handle handle, bool* complete) {
  return guarded([&] {
    const auto event = find<Event>(handle);
    *complete = event->is_complete(ContextGuard(event->context));
  });
}

pg_status pg_event_wait(pg_handle handle, double seconds) {
  return guarded([&] {
    const auto event = find<Event>(handle);
    const ContextGuard guard(event->context);
    require_wait_allowed("Event.synchronize()");
    const auto stream = event->latest().stream;
    const HostSpan seen("synchronize", stream.get());
    if (!poll_until(slice_end(seconds), [&] { return event->is_complete(guard); })) {
      if (stream && seconds > 0) stream->watch_for_faults();
      note_waiting_for({stream});
      throw PG_PENDING;
    }
    event->conclude(guard);
    note_waiting_for({});
  });
}

pg_status pg_event_elapsed(pg_handle start_handle, pg_handle end_handle, float* ms) {
  return guarded([&] {
    const auto start = find<Event>(start_handle), end = find<Event>(end_handle);
    const ContextGuard guard(start->context);
    // Unfinished or reversed events give garbage on the 950, with a status of success.
    if (!start->is_complete(guard) || !end->is_complete(guard)) {
      throw Failure{ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
                    {},
                    {},
                    "an event has not completed yet; call end.synchronize() first"};
    }
    const auto first = start->latest(), second = end->latest();
    start->synchronize(guard, first.stream);
    end->synchronize(guard, second.stream);
    const bool reversed = first.stream == second.stream && first.number > second.number;
    PG_CHECK(aclrtEventElapsedTime, ms, (reversed ? end : start)->handle,
             (reversed ? start : end)->handle);
    if (reversed) *ms = -*ms;
  });
}
