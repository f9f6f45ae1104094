// Events.
#include "capture.h"

using namespace pg;

namespace {

class Event final : public Object, public std::enable_shared_from_this<Event> {
 public:
  struct Record {
    std::shared_ptr<Stream> stream;
    uint64_t number = 0;
  };

  Event(Context& context, bool timing) : context(context), user_(context) {
    context.require_alive();
    const Bound bound(context);
    PG_CHECK(aclrtCreateEventExWithFlag, &handle,
             ACL_EVENT_SYNC | (timing ? ACL_EVENT_TIME_LINE : 0));
  }

  ~Event() override {
    if (context.is_open()) release(acl.aclrtDestroyEvent, handle);
  }

  bool needs_safe_point() const override { return true; }

  void record(const std::shared_ptr<Stream>& stream) {
    const std::lock_guard lock(mutex_);
    std::optional<CapturedRecord> captured;
    const uint64_t number = stream->submit(Bound(context), {}, nullptr, [&] {
      const auto capture = stream->capture();
      if (!capture) return PG_CHECK(aclrtRecordEvent, handle, stream->handle());
      capture->keep(shared_from_this());
      captured = capture->record(*stream, handle);
    });
    latest_ = {stream, number};
    captured_ = std::move(captured);
  }

  void hold_up(Stream& stream) {
    const std::lock_guard lock(mutex_);
    const Bound bound(context);
    const auto capture = captured_ ? captured_->capture.lock() : nullptr;
    const uint64_t number = stream.submit(bound, {}, nullptr, [&] {
      if (capture && capture->is_open()) {
        return capture->wait(bound, stream, handle, captured_->progress);
      }
      require_not_captured("waited for");
      if (stream.is_capturing() && latest_.stream) {
        refuse_for_capture(ACL_ERROR_RT_CAPTURE_DEPENDENCY,
                           "a capturing stream cannot wait for work outside its capture; wait "
                           "before the block, or before each launch of the graph");
      }
      PG_CHECK(aclrtStreamWaitEvent, stream.handle(), handle);
    });
    if (number == 0) return;
    if (latest_.stream) stream.note_waits_for(latest_.stream);
    if (is_observed()) observe_wait(stream, number, latest_.stream.get(), latest_.number);
  }

  Record latest() const {
    const std::lock_guard lock(mutex_);
    return latest_;
  }

  // Lets the pool have what the work before the event has used.
  void report_progress(const Bound& bound) const {
    const std::lock_guard lock(mutex_);
    if (latest_.stream && !is_exposed && query(bound)) {
      latest_.stream->note_passed(latest_.number);
    }
  }

  // Call when it is complete. Whether this reports a fault, and so clears it, is not documented.
  void synchronize(const Bound& bound) const {
    const int code = acl.aclrtSynchronizeEvent(handle);
    if (code == ACL_SUCCESS) return;
    Failure failure{code, "aclrtSynchronizeEvent", take_error_text(), {}};
    context.default_stream()->throw_if_stopped(bound, failure);
    if (const auto stream = latest().stream; stream && is_device_fault(code))
      blame({stream}, failure);
    throw failure;
  }

  bool is_complete(const Bound& bound) const {
    const std::lock_guard lock(mutex_);
    return query(bound);
  }

  Context& context;
  aclrtEvent handle = nullptr;
  std::atomic<bool> is_exposed{false};  // Other code has the handle, and may record it unseen.

 private:
  // These two need the mutex.
  bool query(const Bound& bound) const {
    context.require_alive();
    require_not_captured("queried, synchronised or timed");
    auto status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
    if (const int code = acl.aclrtQueryEventStatus(handle, &status)) {
      context.default_stream()->explain(bound,
                                        {code, "aclrtQueryEventStatus", take_error_text(), {}});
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
  std::optional<CapturedRecord> captured_;
};

}  // namespace

pg_status pg_event_create(int device, bool timing, pg_handle* event) {
  return guarded([&] { *event = publish(std::make_shared<Event>(Context::of(device), timing)); });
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
    *complete = event->is_complete(Bound(event->context));
  });
}

pg_status pg_event_wait(pg_handle handle, double seconds) {
  return guarded([&] {
    const auto event = find<Event>(handle);
    const Bound bound(event->context);
    require_not_capturing_here("Event.synchronize()");
    const auto stream = event->latest().stream;
    const HostSpan seen("synchronize", stream.get());
    if (!poll_until(slice_end(seconds), [&] { return event->is_complete(bound); })) {
      note_waiting_for({stream});
      throw PG_PENDING;
    }
    event->report_progress(bound);
    const CheckerMode peek(PYACL_EMU_PEEK);
    // Events do not report faults. Their stream does, if it can be asked without waiting.
    if (stream && stream->must_finish() && !stream->is_capturing())
      stream->finish(bound, Clock::now());
    note_waiting_for({});
  });
}

pg_status pg_event_elapsed(pg_handle start_handle, pg_handle end_handle, float* ms) {
  return guarded([&] {
    const auto start = find<Event>(start_handle), end = find<Event>(end_handle);
    const Bound bound(start->context);
    // Unfinished or reversed events give garbage on the 950, with a status of success.
    if (!start->is_complete(bound) || !end->is_complete(bound)) {
      throw Failure{ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
                    {},
                    {},
                    "an event has not completed yet; call end.synchronize() first"};
    }
    start->synchronize(bound);
    end->synchronize(bound);
    const auto first = start->latest(), second = end->latest();
    const bool reversed = first.stream == second.stream && first.number > second.number;
    PG_CHECK(aclrtEventElapsedTime, ms, (reversed ? end : start)->handle,
             (reversed ? start : end)->handle);
    if (reversed) *ms = -*ms;
  });
}
