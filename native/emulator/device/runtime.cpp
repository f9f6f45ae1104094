#include "device/runtime.h"

#include <algorithm>
#include <utility>

#include "acl/acl_rt.h"
#include "device/callbacks.h"
#include "device/event.h"
#include "device/output.h"
#include "device/settings.h"

namespace emu {
namespace {

// A handle and not a pointer: thread-local destructors run before a program's static ones.
thread_local const void* current_handle = nullptr;

constexpr uint32_t kNeverWaitedFor =
    ACL_STREAM_PERSISTENT | ACL_STREAM_CPU_SCHEDULE | ACL_STREAM_DEVICE_USE_ONLY;

constexpr auto kForcePatience = std::chrono::seconds(5);

template <class T>
void remove(std::vector<T>& items, const T& item) {
  items.erase(std::remove(items.begin(), items.end(), item), items.end());
}

}  // namespace

void require_device(int64_t device) {
  if (device >= 0 && device < settings().devices) return;
  fail(ACL_ERROR_RT_INVALID_DEVICEID, "there is no device ", device, ": the device count is ",
       settings().devices);
}

Clock::time_point deadline_after(int32_t timeout_ms) {
  if (timeout_ms == -1) return kForever;
  if (timeout_ms > 0) return Clock::now() + std::chrono::milliseconds(timeout_ms);
  fail(ACL_ERROR_RT_PARAM_INVALID, "timeout is ", timeout_ms,
       "; pass a positive number of milliseconds, or -1 to wait for ever");
}

void Runtime::set_device(int device) {
  require_device(device);
  Device& state = devices_[device];
  if (!state.default_context) state.default_context = open_context(device);
  ++state.references;
  current_handle = state.default_context->handle;
}

void Runtime::reset_device(Lock& lock, int device, bool force) {
  require_device(device);
  Device& state = devices_[device];
  if (force ? state.contexts.empty() : state.references == 0) {
    fail(ACL_ERROR_RT_CONTEXT_RELEASE_ERROR, "device ", device,
         " has been reset more often than it was set");
  }
  // Refuse the wait now, while the count and the context are still whole.
  if (!force && state.references == 1) require_outside_callback();
  state.references = force ? 0 : state.references - 1;
  if (state.references > 0) return;
  const auto default_context = std::exchange(state.default_context, nullptr);
  for (const auto& context : force ? state.contexts : std::vector{default_context}) {
    close_context(lock, context, force);
  }
}

void* Runtime::create_context(int device) {
  require_device(device);
  void* handle = open_context(device)->handle;
  current_handle = handle;
  return handle;
}

void Runtime::destroy_context(Lock& lock, const void* handle) {
  const auto context = find_context(handle);
  if (context == devices_[context->device].default_context) {
    fail(ACL_ERROR_RT_CONTEXT_NULL, "a default context ends with aclrtResetDevice only");
  }
  close_context(lock, context, false);
}

void Runtime::set_current(const void* handle) { current_handle = find_context(handle)->handle; }

bool Runtime::has_current() const { return contexts_.find(current_handle) != nullptr; }

std::shared_ptr<Context> Runtime::current() {
  if (auto context = contexts_.find(current_handle)) return context;
  if (!default_device_) {
    fail(ACL_ERROR_RT_CONTEXT_NULL,
         "this thread has no context. Each thread must call aclrtSetDevice or "
         "aclrtSetCurrentContext for itself");
  }
  if (const auto& shared = devices_[*default_device_].default_context) {
    current_handle = shared->handle;
  } else {
    set_device(*default_device_);
  }
  return contexts_.find(current_handle);
}

std::shared_ptr<Context> Runtime::open_context(int device) {
  const auto context = std::make_shared<Context>();
  context->device = device;
  create_stream(context);
  context->handle = contexts_.add(context);
  devices_[device].contexts.push_back(context);
  return context;
}

std::shared_ptr<Context> Runtime::find_context(const void* handle) const {
  if (auto context = contexts_.find(handle)) return context;
  fail(ACL_ERROR_RT_PARAM_INVALID, handle, " is not a live context");
}

void Runtime::close_context(Lock& lock, std::shared_ptr<Context> context, bool force) {
  while (!context->streams.empty()) {
    // Newest first, so that the default stream goes last.
    close_stream(lock, context->streams.back(), force);
  }
  if (context->host_functions) close_mailbox(*context->host_functions);
  contexts_.erase(context->handle);
  graphs().erase_if([&](const Graph& graph) { return graph.context == context; });

  auto& remaining = devices_[context->device].contexts;
  remove(remaining, context);
  if (remaining.empty()) {
    events().release_device(context->device);
    memory().release_device(context->device);
  }
}

std::shared_ptr<Stream> Runtime::create_stream(const std::shared_ptr<Context>& context) {
  size_t count = 0;
  for (const auto& other : devices_[context->device].contexts) count += other->streams.size();
  if (count >= chip().traits().max_streams) {
    fail(ACL_ERROR_RT_NO_STREAM_RESOURCE, chip().name, " has ", chip().traits().max_streams,
         " streams per device, and all are taken");
  }
  const auto stream = std::make_shared<Stream>();
  stream->context = context;
  stream->id = next_stream_id_++;
  stream->handle = streams_.add(stream);
  context->streams.push_back(stream);
  return stream;
}

void Runtime::destroy_stream(Lock& lock, const void* handle, bool force) {
  const auto doomed = own_stream(handle);
  if (doomed == doomed->context->streams.front()) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "a default stream ends with its context only");
  }
  require_not_capturing(*doomed, "destroyed");
  if (force && !in_callback) {
    // A device is done with work that nothing holds up long before the emulator is.
    const auto is_over = [&] { return doomed->queue.empty() || scheduler().is_idle(); };
    scheduler().wait(lock, is_over, Clock::now() + kForcePatience);
  }
  close_stream(lock, doomed, force);
  if (check::is_on()) check::destroyed(handle);
}

void Runtime::close_stream(Lock& lock, std::shared_ptr<Stream> stream, bool force) {
  if (stream->capture) stream->capture->abandon();
  if (force) scheduler().cancel(stream);
  if (!force) scheduler().wait(lock, [&] { return stream->queue.empty(); });
  if (check::is_on()) check::observed(check::progress_of(*stream));
  stream->destroyed = true;
  unsubscribe(*stream);
  streams_.erase(stream->handle);
  remove(stream->context->streams, stream);
}

std::shared_ptr<Stream> Runtime::stream(const void* handle) {
  const auto context = current();
  if (!handle) return context->streams.front();
  if (auto found = streams_.find(handle)) return found;
  fail(ACL_ERROR_RT_INVALID_HANDLE, handle,
       " is not a live stream: it was destroyed, its device was reset, or it never was one");
}

std::shared_ptr<Stream> Runtime::own_stream(const void* handle) {
  auto found = stream(handle);
  if (found->context->handle != current_handle) {
    fail(ACL_ERROR_RT_STREAM_CONTEXT, "the stream belongs to another context, on device ",
         found->context->device, ". Make that context current first");
  }
  return found;
}

void synchronize(Lock& lock, const std::vector<std::shared_ptr<Stream>>& streams,
                 Clock::time_point deadline) {
  std::vector<std::pair<std::shared_ptr<Stream>, uint64_t>> targets;
  for (const auto& stream : streams) {
    require_not_capturing(*stream, "synchronised");
    if (!(stream->flags & kNeverWaitedFor)) targets.emplace_back(stream, stream->submitted());
  }
  const auto reached = [&] {
    return std::all_of(targets.begin(), targets.end(),
                       [](const auto& target) { return target.first->completed >= target.second; });
  };
  const bool is_in_time = scheduler().wait(lock, reached, deadline);
  // A device takes each stream's fault in turn, and keeps only the first. A timeout drops that too.
  std::optional<Error> fault;
  for (const auto& [stream, target] : targets) {
    if (stream->completed < target) break;
    if (is_in_time && check::is_on()) check::observed(check::progress_of(*stream));
    stream->context->stop_known_at = {};
    auto own = stream->context->stopped_by ? stream->context->stopped_by : stream->faults.take();
    if (!fault) fault = std::move(own);
  }
  if (!is_in_time) {
    kernel_output().publish_all();
    fault = Error{ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "the wait timed out; the work keeps running"};
  }
  lock.unlock();
  run_exception_callbacks();
  lock.lock();
  if (fault) throw *fault;
}

}  // namespace emu
