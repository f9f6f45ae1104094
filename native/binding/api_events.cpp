// Events.
#include "stream.h"

using namespace pg;

namespace {

class Event final : public Object {
 public:
  struct Record {
    std::shared_ptr<Stream> stream;
    uint64_t number = 0;
  };

  Event(Context& context, bool timing) : context(context) {
    context.require_alive();
    const Bound bound(context);
    PG_CHECK(aclrtCreateEventExWithFlag, &handle,
             ACL_EVENT_SYNC | (timing ? ACL_EVENT_TIME_LINE : 0));
  }

  ~Event() override {
    if (context.is_open()) release(acl.aclrtDestroyEvent, handle);
  }

  bool needs_safe_point() const override { return true; }

  Record latest() const {
    const std::lock_guard lock(books());
    return latest_;
  }

  void set_latest(Record record) {
    const std::lock_guard lock(books());
    std::swap(latest_, record);
  }

  bool is_complete(const Bound& bound) const {
    context.require_alive();
    auto status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
    if (const int code = acl.aclrtQueryEventStatus(handle, &status)) {
      context.default_stream()->explain(bound,
                                        {code, "aclrtQueryEventStatus", take_error_text(), {}});
    }
    return status == ACL_EVENT_RECORDED_STATUS_COMPLETE;
  }

  Context& context;
  aclrtEvent handle = nullptr;

 private:
  Record latest_;
};

}  // namespace

pg_status pg_event_create(int device, bool timing, pg_handle* event) {
  return guarded([&] { *event = publish(std::make_shared<Event>(Context::of(device), timing)); });
}

pg_status pg_event_raw(pg_handle event, void** raw) {
  return guarded([&] { *raw = find<Event>(event)->handle; });
}

pg_status pg_event_record(pg_handle handle, pg_handle stream_handle) {
  return guarded([&] {
    const auto event = find<Event>(handle);
    const auto stream = find_stream(event->context, stream_handle);
    const uint64_t number = stream->submit(Bound(event->context), {}, nullptr, [&] {
      PG_CHECK(aclrtRecordEvent, event->handle, stream->handle());
    });
    event->set_latest({stream, number});
  });
}

pg_status pg_event_hold_up(pg_handle handle, pg_handle stream_handle) {
  return guarded([&] {
    const auto event = find<Event>(handle);
    const auto stream = find_stream(event->context, stream_handle);
    stream->submit(Bound(event->context), {}, nullptr,
                   [&] { PG_CHECK(aclrtStreamWaitEvent, stream->handle(), event->handle); });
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
    const auto stream = event->latest().stream;
    if (!poll_until(slice_end(seconds), [&] { return event->is_complete(bound); })) {
      note_waiting_for(stream);
      throw PG_PENDING;
    }
    PG_CHECK(aclrtSynchronizeEvent, event->handle);
    // Events do not report faults. Their stream does, if it can be asked without waiting.
    if (stream && stream->must_finish()) stream->finish(bound, Clock::now());
    note_waiting_for(nullptr);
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
    const auto first = start->latest(), second = end->latest();
    const bool reversed = first.stream == second.stream && first.number > second.number;
    PG_CHECK(aclrtEventElapsedTime, ms, (reversed ? end : start)->handle,
             (reversed ? start : end)->handle);
    if (reversed) *ms = -*ms;
  });
}
