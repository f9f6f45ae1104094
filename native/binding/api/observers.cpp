// Entry points for timers and tracers.
#include <utility>

#include "observe/observer.h"

using namespace pg;

pg_status pg_timer_create(int device, pg_handle stream, pg_handle* observer) {
  return guarded([&] {
    *observer = publish(make_timer(stream ? find_stream(Context::of(device), stream) : nullptr));
  });
}

pg_status pg_tracer_create(pg_handle* observer) {
  return guarded([&] { *observer = publish(make_tracer()); });
}

pg_status pg_observer_start(pg_handle observer) {
  return guarded([&] { find<Observer>(observer)->start(); });
}

pg_status pg_observer_stop(pg_handle observer) {
  return guarded([&] { find<Observer>(observer)->stop(); });
}

pg_status pg_observer_wait(pg_handle handle) {
  return guarded([&] {
    const auto observer = find<Observer>(handle);
    require_no_ban_on_waits("the end of a trace or a timing");
    std::vector<std::shared_ptr<Stream>> streams;
    {
      const std::lock_guard lock(observing());
      for (const Stamps* stamps : observer->clocks()) streams.push_back(stamps->stream);
    }
    for (const auto& stream : streams) {
      try {
        const ContextGuard guard(stream->context());
        if (stream->is_destroyed() || is_capturing(guard, *stream)) continue;
        if (!stream->finish(guard, slice_end()) && !stream->is_stalled()) throw PG_PENDING;
      } catch (const Failure& failure) {
        if (!observer->first_fault) observer->first_fault = failure;
      }
    }
    if (const auto fault = std::exchange(observer->first_fault, std::nullopt)) throw *fault;
  });
}

pg_status pg_observer_report(pg_handle handle, const char** json) {
  thread_local std::string text;
  return guarded([&] {
    const auto observer = find<Observer>(handle);
    const std::lock_guard lock(observing());
    for (Stamps* stamps : observer->clocks()) {
      const Context& context = stamps->stream->context();
      if (context.is_open() && !context.is_dead()) stamps->collect(ContextGuard(context));
    }
    text = observer->report();
    *json = text.c_str();
  });
}
