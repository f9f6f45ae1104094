#include "stream/context.h"

#include <utility>

#include "stream/background_wait.h"
#include "stream/faults.h"

namespace pg {
namespace {

using Contexts = std::map<int, Context>;

constexpr size_t kMostOtherContexts = 16;

// What this thread's device synchronisation has begun in an earlier slice.
thread_local std::shared_ptr<BackgroundWait> own_device_wait;

aclrtContext current_context() {
  aclrtContext current = nullptr;
  return try_twice(acl.aclrtGetCurrentContext, &current) ? current : nullptr;
}

}  // namespace

aclrtContext ContextGuard::enter(const Context& context) {
  const aclrtContext ours = context.handle();
  if (!ours) throw PG_CLOSED;
  const aclrtContext previous = current_context();
  if (previous == ours) return nullptr;
  // Clean-up depends on this call, and would take one failure for a reset of the device.
  if (succeeded(acl.aclrtSetCurrentContext(ours))) return previous;
  if (const int code = acl.aclrtSetCurrentContext(ours)) {
    throw Failure{code, "aclrtSetCurrentContext", take_error_text(),
                  "Has another library reset device " + std::to_string(context.device()) + "?"};
  }
  return previous;
}

void ContextGuard::leave(aclrtContext previous) {
  if (previous) try_twice(acl.aclrtSetCurrentContext, previous);
}

Context& Context::of(int device) {
  const std::lock_guard lock(state_mutex());
  return immortal<Contexts>().try_emplace(device, device).first->second;
}

std::vector<Context*> Context::all() {
  std::vector<Context*> contexts;
  const std::lock_guard lock(state_mutex());
  for (auto& [device, context] : immortal<Contexts>()) contexts.push_back(&context);
  return contexts;
}

void Context::open() {
  const std::lock_guard opening(opening_);
  if (handle_) return;
  const aclrtContext previous = current_context();
  PG_CHECK(aclrtSetDevice, device_);
  aclrtContext ours = nullptr;
  const int code = acl.aclrtGetCurrentContext(&ours);
  const std::string text = code ? take_error_text() : "";
  aclrtStream default_handle = nullptr;
  if (acl.aclrtCtxGetCurrentDefaultStream) {
    try_twice(acl.aclrtCtxGetCurrentDefaultStream, &default_handle);
  }
  if (code) release(acl.aclrtResetDevice, device_);
  ContextGuard::leave(previous);
  if (code) throw Failure{code, "aclrtGetCurrentContext", text, {}};

  listen_for_failed_tasks();
  const auto stream = std::make_shared<Stream>(*this, nullptr, false);
  {
    const std::lock_guard lock(state_mutex());
    streams_.push_back(stream);
    default_handle_ = default_handle;
    postponed_ = nullptr;
    device_wait_ = nullptr;
    others_.clear();
    handle_ = ours;
  }
  note_other(previous);
}

void Context::note_other(aclrtContext other) {
  if (!other || other == handle_) return;
  const aclrtContext previous = current_context();
  int32_t device = -1;
  if (succeeded(acl.aclrtSetCurrentContext(other))) try_twice(acl.aclrtGetDevice, &device);
  ContextGuard::leave(previous);
  const std::lock_guard lock(state_mutex());
  others_.erase(std::remove(others_.begin(), others_.end(), other), others_.end());
  if (device == device_) others_.insert(others_.begin(), other);
  if (others_.size() > kMostOtherContexts) others_.pop_back();
}

std::vector<aclrtContext> Context::others() const {
  const std::lock_guard lock(state_mutex());
  return others_;
}

bool Context::close(uint64_t serial, bool reset) {
  const std::lock_guard opening(opening_);
  if (!is_open()) return true;
  const ContextGuard guard(*this);
  release_workspaces();
  if (serial == 0) {
    std::set<std::shared_ptr<Block>> released_after_unlocking;
    const std::lock_guard lock(state_mutex());
    released_after_unlocking.swap(foreign_graph_blocks);
  }
  const auto left = streams();
  const bool idle = std::all_of(left.begin(), left.end(), [&](const auto& stream) {
    return !stream->is_child_of(serial) || stream->is_quiet(guard);
  });
  device_pool.trim(guard);
  pinned_pool.trim(guard);
  if (!reset || !idle) return idle;

  // A reset takes all memory with it, even under a live NumPy array or another thread's call.
  const aclrtContext handle = handle_.exchange(nullptr);
  const auto is_named = [](const auto& stream) { return stream->names > 0; };
  if (users > 1 || !device_pool.is_empty() || !pinned_pool.is_empty() || left != streams() ||
      std::any_of(left.begin(), left.end(), is_named)) {
    handle_ = handle;
    return true;
  }
  for (const auto& stream : left) stream->destroy(guard);
  is_dead_ = false;
  release(acl.aclrtResetDevice, device_);
  return true;
}

bool Context::is_open() const noexcept {
  try {
    const ContextGuard probe(*this);
    return true;
  } catch (const Failure& failure) {
    return failure.code != ACL_ERROR_RT_PARAM_INVALID && failure.code != ACL_ERROR_RT_CONTEXT_NULL;
  } catch (...) {
    return false;
  }
}

std::pair<size_t, size_t> Context::memory_info(const ContextGuard&) const {
  size_t free_bytes = 0, total_bytes = 0;
  PG_CHECK(aclrtGetMemInfo, ACL_HBM_MEM, &free_bytes, &total_bytes);
  return {free_bytes, total_bytes};
}

std::shared_ptr<Stream> Context::create_stream(bool is_ordered) {
  require_alive();
  const ContextGuard guard(*this);
  aclrtStream handle = nullptr;
  PG_CHECK(aclrtCreateStream, &handle);
  const auto stream = std::make_shared<Stream>(*this, handle, true, is_ordered);
  const std::lock_guard lock(state_mutex());
  ++stream->names;
  // A borrowed stream that its owner has destroyed may have had the same handle.
  return *streams_.insert(streams_.empty() ? streams_.end() : streams_.begin() + 1, stream);
}

std::shared_ptr<Stream> Context::track_stream(aclrtStream handle) {
  const std::lock_guard lock(state_mutex());
  if (streams_.empty()) throw PG_CLOSED;
  if (handle == default_handle_) handle = nullptr;
  auto known = std::find_if(streams_.begin(), streams_.end(),
                            [&](const auto& stream) { return stream->handle() == handle; });
  if (known == streams_.end()) {
    known = streams_.insert(known, std::make_shared<Stream>(*this, handle, false));
  }
  ++(*known)->names;
  return *known;
}

bool Context::is_tracked(aclrtStream handle) {
  const std::lock_guard lock(state_mutex());
  return std::any_of(streams_.begin(), streams_.end(), [&](const auto& stream) {
    // Whoever lends us one of our own may hold its last name, so neither would ever go.
    const bool is_returned = stream->is_owned() && stream->names < 2 &&
                             stream->is_synchronized(stream->next_number() - 1);
    return stream->handle() == handle && !is_returned;
  });
}

std::shared_ptr<Stream> Context::default_stream() {
  const std::lock_guard lock(state_mutex());
  if (streams_.empty()) throw PG_CLOSED;
  return streams_.front();
}

std::vector<std::shared_ptr<Stream>> Context::streams() {
  const std::lock_guard lock(state_mutex());
  return streams_;
}

void Context::forget(const Stream& stream) {
  const auto is_it = [&](const auto& other) { return other.get() == &stream; };
  streams_.erase(std::remove_if(streams_.begin(), streams_.end(), is_it), streams_.end());
}

void Context::release_workspaces() {
  for (const auto& stream : streams()) stream->release_workspace();
}

bool Context::synchronize(Clock::time_point deadline) {
  auto own = std::exchange(own_device_wait, nullptr);
  require_alive();
  const ContextGuard guard(*this);
  const auto ours = streams();
  const auto finishes = [&](const auto& stream) { return stream->finish(guard, deadline); };
  const bool done = std::all_of(ours.begin(), ours.end(), finishes) && finish_others(guard, own);
  if (!done) {
    note_waiting_for(ours);
    own_device_wait = std::move(own);
  }
  const std::lock_guard lock(state_mutex());
  if (done && postponed_) throw repeat(std::exchange(postponed_, nullptr));
  return done;
}

void Context::postpone(const Failure& fault) {
  const std::lock_guard lock(state_mutex());
  if (!postponed_) postponed_ = std::make_shared<const Failure>(fault);
}

// Other libraries' streams cannot be polled. A timed synchronisation is no way either: when it runs
// out, it drops the faults that it has taken from the streams before.
bool Context::finish_others(const ContextGuard& guard, std::shared_ptr<BackgroundWait>& own) {
  const std::lock_guard alone(outcomes);
  for (const auto& stream : streams())
    stream->require_no_capture("its device cannot be waited for");
  // One that was begun before this call covers too little, but may have taken a fault.
  for (auto wait = own ? own : device_wait_;; wait = nullptr) {
    if (!wait) {
      wait = own = std::make_shared<BackgroundWait>(*this, "aclrtSynchronizeDevice",
                                                    acl.aclrtSynchronizeDevice);
      const std::lock_guard lock(state_mutex());
      device_wait_ = wait;
    }
    if (!wait->ends_by(slice_end())) return false;
    auto failure = wait->failure();
    if (failure && is_device_fault(failure->code)) blame(streams(), *failure);
    {
      const std::lock_guard lock(state_mutex());
      if (device_wait_ == wait) device_wait_ = nullptr;
    }
    if (failure) default_stream()->explain(guard, *failure);
    if (wait == own) return true;
  }
}

void give_up_device_wait() { own_device_wait = nullptr; }

bool Context::drain(uint64_t serial, Clock::time_point deadline) {
  if (!is_open() || is_dead_) return true;
  bool drained = true;
  const ContextGuard guard(*this);
  for (const auto& stream : streams()) {
    if (!stream->is_child_of(serial) || !stream->must_finish() || stream->is_capturing()) continue;
    if (!stream->finish(guard, deadline) && !stream->is_stalled()) drained = false;
  }
  return drained;
}

void Context::die(Failure fault) {
  if (!is_dead_) {
    blame(streams(), fault);
    fault.note += "The context of device " + std::to_string(device_) +
                  " is dead, because another library has set stop-on-failure. Restart the "
                  "process.\n";
    const std::lock_guard lock(state_mutex());
    if (!is_dead_) {
      cause_of_death_ = std::make_shared<const Failure>(fault);
      is_dead_ = true;
      throw fault;
    }
  }
  const std::lock_guard lock(state_mutex());
  throw repeat(cause_of_death_);
}

void Context::require_alive() const {
  if (!is_dead_) return;
  const std::lock_guard lock(state_mutex());
  throw repeat(cause_of_death_);
}

}  // namespace pg
