// Entry points for devices and streams, and the closing of streams.
#include <utility>

#include "stream/capture.h"

namespace pg {
namespace {

thread_local std::vector<std::weak_ptr<Stream>> last_waited_for;
std::atomic<bool> any_nameless{false};

// What a Python Stream holds. Several can stand for one stream, and each keeps it alive.
struct StreamName final : Object {
  StreamName(std::shared_ptr<Stream> named, bool is_owner)
      : stream(std::move(named)), owner(is_owner) {}

  ~StreamName() override {
    if (--stream->names == 0) any_nameless = true;
  }

  const std::shared_ptr<Stream> stream;
  const bool owner;
};

// Destroys the stream if it is idle by the deadline, also when that brings a fault to light.
bool destroy_when_idle(const std::shared_ptr<Stream>& stream, Clock::time_point deadline) {
  Context& context = stream->context();
  if (!context.is_open()) return true;
  if (stream->is_capturing()) return false;
  const ContextGuard guard(context);
  try {
    if (!context.is_dead() && stream->must_finish() && !stream->finish(guard, deadline))
      return false;
  } catch (const Failure& failure) {
    if (is_device_fault(failure.code)) stream->destroy(guard);
    throw;
  }
  return stream->destroy(guard, !context.is_dead());
}

// Its fault is only a warning here, and marks guard its arrays. But the device's next
// synchronisation is all that guards its copies to pinned memory.
bool destroy_dropped(const std::shared_ptr<Stream>& stream) {
  std::unique_lock lock(state_mutex());
  const bool has_download = !stream->is_synchronized(stream->outcome.last_download);
  lock.unlock();
  try {
    return destroy_when_idle(stream, Clock::now());
  } catch (const Failure& failure) {
    if (has_download && is_device_fault(failure.code)) stream->context().postpone(failure);
    throw;
  }
}

void collect_streams() {
  if (!any_nameless || !any_nameless.exchange(false)) return;
  const CheckerMode peek(PYACL_EMU_PEEK);
  try {
    for (Context* context : Context::all()) {
      for (const auto& stream : context->streams()) {
        if (stream->names > 0 || !stream->handle()) continue;
        if (!destroy_dropped(stream)) any_nameless = true;
      }
    }
  } catch (...) {
    any_nameless = true;
    throw;
  }
}

void close_stream(pg_handle handle, bool wait) {
  const auto name = find<StreamName>(handle);
  const auto& stream = name->stream;
  if (const auto capture = stream->capture()) {
    if (name->owner && capture->began_on(*stream))
      stream->require_no_capture("it cannot be closed");
    withdraw(handle);  // The stream goes like an unreferenced one, after the capture.
    return;
  }
  const bool is_last_of_borrowed = !stream->is_owned() && stream->names == 1;
  const bool has_work = !stream->is_synchronized(stream->next_number() - 1);
  if (wait && has_work && (name->owner || is_last_of_borrowed))
    require_no_ban_on_waits("closing a stream");
  bool idle = true;
  try {
    if (name->owner) {
      idle = destroy_when_idle(stream, slice_end());
    } else if (is_last_of_borrowed && stream->must_finish() && stream->context().is_open() &&
               !stream->context().is_dead()) {
      idle = stream->finish(ContextGuard(stream->context()), slice_end());
    }
  } catch (...) {
    withdraw(handle);
    throw;
  }
  if (!idle && wait && !stream->is_stalled()) throw PG_PENDING;
  withdraw(handle);
  if (idle) return;
  stream->give_up();
  throw PG_ABANDONED;
}

}  // namespace

void note_waiting_for(const std::vector<std::shared_ptr<Stream>>& streams) {
  last_waited_for.assign(streams.begin(), streams.end());
}

std::shared_ptr<Stream> find_stream(Context& context, pg_handle handle) {
  if (!handle) return context.default_stream();
  const std::lock_guard lock(state_mutex());
  return static_cast<const StreamName&>(*find_while_locked(handle)).stream;
}

}  // namespace pg

using namespace pg;

void pg_give_up() {
  guarded([] {
    give_up_device_wait();
    for (const auto& weak : std::exchange(last_waited_for, {})) {
      if (const auto stream = weak.lock()) stream->give_up();
    }
  });
}

pg_status pg_collect() {
  return guarded([] {
    collect_graphs();
    destroy_retired();
    for (Context* context : Context::all()) {
      context->device_pool.free_refused();
      context->pinned_pool.free_refused();
    }
    collect_streams();
  });
}

pg_status pg_device_open(int device) {
  return guarded([&] { Context::of(device).open(); });
}

pg_status pg_device_enter(int device, void** previous) {
  return guarded([&] { *previous = ContextGuard::enter(Context::of(device)); });
}

pg_status pg_stream_enter(pg_handle handle, void** previous) {
  return guarded([&] {
    const auto stream = find<StreamName>(handle)->stream;
    *previous =
        stream->home() ? InContext::enter(stream->home()) : ContextGuard::enter(stream->context());
  });
}

void pg_device_leave(void* previous) {
  guarded([&] { ContextGuard::leave(previous); });
}

pg_status pg_device_memory_info(int device, size_t* free_bytes, size_t* total_bytes) {
  return guarded([&] {
    const Context& context = Context::of(device);
    std::tie(*free_bytes, *total_bytes) = context.memory_info(ContextGuard(context));
  });
}

int pg_ban_waits(int change) { return wait_bans += change; }

pg_status pg_device_wait(int device, double seconds) {
  return guarded([&] {
    require_wait_allowed("Device.synchronize()");
    if (!Context::of(device).synchronize(slice_end(seconds))) throw PG_PENDING;
  });
}

pg_status pg_device_drain(int device, uint64_t serial, double seconds) {
  return guarded([&] {
    if (!Context::of(device).drain(serial, slice_end(seconds))) throw PG_PENDING;
  });
}

pg_status pg_device_catch_up(int device) {
  return guarded([&] {
    const auto has_caught_up = [](const auto& stream) {
      stream->refresh();
      return stream->is_stalled() || stream->has_completed(stream->next_number() - 1);
    };
    const auto streams = Context::of(device).streams();
    const auto all = [&] { return std::all_of(streams.begin(), streams.end(), has_caught_up); };
    if (poll_until(slice_end(), all)) return;
    for (const auto& stream : streams) {
      if (!has_caught_up(stream)) stream->watch_for_faults();
    }
    throw PG_PENDING;
  });
}

pg_status pg_device_close(int device, uint64_t serial, bool reset) {
  return guarded([&] {
    if (!Context::of(device).close(serial, reset)) throw PG_ABANDONED;
  });
}

pg_status pg_stream_create(int device, bool is_ordered, pg_handle* stream) {
  return guarded([&] {
    auto created = Context::of(device).create_stream(is_ordered);
    *stream = publish(std::make_shared<StreamName>(std::move(created), true));
  });
}

pg_status pg_stream_borrow(int device, void* raw, pg_handle* stream) {
  return guarded([&] {
    Context& context = Context::of(device);
    const auto name = std::make_shared<StreamName>(context.track_stream(raw), false);
    name->stream->find_home(ContextGuard(context));
    *stream = publish(name);
  });
}

bool pg_stream_is_tracked(int device, void* raw) {
  return !pg_is_forked() && Context::of(device).is_tracked(raw);
}

pg_status pg_stream_raw(pg_handle handle, void** raw) {
  return guarded([&] {
    const auto stream = find<StreamName>(handle)->stream;
    if (stream->is_destroyed()) throw PG_CLOSED;
    *raw = stream->handle();
  });
}

pg_status pg_stream_is_capturing(pg_handle handle, bool* is_capturing) {
  return guarded([&] {
    const auto stream = find<StreamName>(handle)->stream;
    *is_capturing =
        stream->is_capturing() ||
        (!stream->is_owned() && stream->is_in_foreign_capture(ContextGuard(stream->context())));
  });
}

pg_status pg_stream_query(pg_handle handle, bool* idle) {
  return guarded([&] {
    const auto stream = find<StreamName>(handle)->stream;
    *idle = stream->query(ContextGuard(stream->context()));
  });
}

pg_status pg_stream_wait(pg_handle handle, double seconds) {
  return guarded([&] {
    const auto stream = find<StreamName>(handle)->stream;
    require_wait_allowed(
        "waiting for a stream (synchronize(), or a copy into memory that is not pinned)");
    if (!stream->synchronize(ContextGuard(stream->context()), slice_end(seconds))) throw PG_PENDING;
  });
}

pg_status pg_stream_close(pg_handle handle, bool wait) {
  return guarded([&] { close_stream(handle, wait); });
}

pg_status pg_stream_use(pg_handle handle, const pg_view** views, size_t count, bool opens,
                        const char* label) {
  return guarded([&] {
    const auto stream = find<StreamName>(handle)->stream;
    std::vector<Access> accesses;
    for (size_t i = 0; i < count; ++i) accesses.push_back(Access::of(*views[i], Mode::kUnknown));
    if (opens && !stream->is_capturing()) {
      const std::lock_guard lock(state_mutex());
      for (const Access& access : accesses) access.block->extent().require_unspoiled(access.region);
    }
    if (!stream->submit(ContextGuard(stream->context()), accesses, label, [] {})) return;
    const std::lock_guard lock(state_mutex());
    for (const Access& access : accesses) {
      access.block->extent().note_scope(*stream, access.region, opens);
    }
  });
}

pg_status pg_stream_fence(int device, pg_handle handle) {
  return guarded([&] {
    const auto stream = find_stream(Context::of(device), handle);
    stream->add_fence_if_free(ContextGuard(stream->context()));
  });
}

pg_status pg_stream_follow(int device, pg_handle waiter_handle, pg_handle source_handle) {
  return guarded([&] {
    Context& context = Context::of(device);
    const auto waiter = find_stream(context, waiter_handle);
    const auto source = find_stream(context, source_handle);
    if (waiter->is_capturing() || source->is_capturing()) return;
    waiter->wait_for(ContextGuard(context), source, UINT64_MAX);
  });
}
