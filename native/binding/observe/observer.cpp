#include "observe/observer.h"

#include <utility>

#include "stream/faults.h"

namespace pg {
namespace {

// Those that are listening. Each is stopped before it is closed.
std::vector<Observer*>& observers() { return immortal<std::vector<Observer*>>(); }

thread_local const Block* accessed_block = nullptr;
thread_local Outline accessed_outline;

template <class Tell>
void tell_all(Tell&& tell) {
  const std::lock_guard lock(observing());
  for (Observer* observer : observers()) tell(*observer);
}

// For hooks behind work that has happened, which must not seem to fail.
template <class Tell>
void tell_all_quietly(Tell&& tell) noexcept {
  try {
    tell_all(tell);
  } catch (const std::bad_alloc&) {
  }
}

}  // namespace

std::mutex& observing() {
  struct Observing : std::mutex {};
  return immortal<Observing>();
}

// ACL is asked, because another library may have begun the capture.
bool is_capturing(const ContextGuard&, const Stream& stream) {
  if (!stream.handle() || !acl.aclmdlRICaptureGetInfo) return false;
  auto status = ACL_MODEL_RI_CAPTURE_STATUS_NONE;
  aclmdlRI graph = nullptr;
  const InContext at_home(stream.home());
  return succeeded(acl.aclmdlRICaptureGetInfo(stream.handle(), &status, &graph)) &&
         status != ACL_MODEL_RI_CAPTURE_STATUS_NONE;
}

std::string json_number(double value) {
  // Whole nanoseconds, because printing a double would follow the locale.
  return std::isfinite(value) ? std::to_string(std::llround(value * 1e3)) + "e-3" : "null";
}

void Observer::listen(bool is_on) {
  const std::lock_guard lock(observing());
  auto& all = observers();
  all.erase(std::remove(all.begin(), all.end(), this), all.end());
  if (is_on) all.push_back(this);
  any_observer = !all.empty();
}

void observe_before(const Submission& submission) {
  tell_all([&](Observer& observer) { observer.before(submission); });
}

void observe_after(const Submission& submission) noexcept {
  tell_all_quietly([&](Observer& observer) { observer.after(submission); });
}

void observe_idle(const ContextGuard& guard, Stream& stream) noexcept {
  tell_all_quietly([&](Observer& observer) { observer.on_idle(guard, stream); });
}

void observe_wait(const Stream& stream, uint64_t number, const Stream* recorder, uint64_t record) {
  tell_all_quietly([&](Observer& observer) { observer.on_wait(stream, number, recorder, record); });
}

void observe_host_access(const Access& access) {
  if (access.block->is_pinned()) return;
  accessed_block = access.block.get();
  accessed_outline = access.outline;
}

void HostSpan::report() const noexcept {
  const Outline outline = block && block == accessed_block ? accessed_outline : Outline{};
  tell_all_quietly([&](Observer& observer) { observer.on_host(*this, outline); });
}

Stamps::Stamps(Stream& stream) : stream(stream.shared_from_this()), user_(stream.context()) {}

Stamps::~Stamps() {
  clear();
  for (const aclrtEvent event : spare_) drop(event);
}

void Stamps::drop(aclrtEvent event) const {
  if (stream->context().is_open()) release(acl.aclrtDestroyEvent, event);
}

int64_t Stamps::add(const ContextGuard& guard) {
  if (is_capturing(guard, *stream)) return kNone;
  if (spare_.empty()) {
    aclrtEvent event = nullptr;
    if (!succeeded(acl.aclrtCreateEventExWithFlag(&event, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE)))
      return kNone;
    spare_.push_back(event);
  }
  const double now = microseconds();
  const InContext at_home(stream->home());
  if (!succeeded(acl.aclrtRecordEvent(spare_.back(), stream->handle()))) return kNone;
  pending_.push_back({spare_.back(), now});
  spare_.pop_back();
  return times_.size() + pending_.size() - 1;
}

void Stamps::collect(const ContextGuard& guard) {
  const CheckerMode peek(PYACL_EMU_PEEK);
  while (!pending_.empty()) {
    const auto [event, recorded_at] = pending_.front();
    auto status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
    if (!succeeded(acl.aclrtQueryEventStatus(event, &status))) return;
    if (status != ACL_EVENT_RECORDED_STATUS_COMPLETE) return;
    // Elapsed time asks for a synchronisation, which might report a fault and so clear it.
    if (const int code = stream->synchronize_event(guard, event)) {
      Failure failure{code, "aclrtSynchronizeEvent", take_error_text(), {}};
      if (!is_device_fault(code)) return;
      blame({stream}, failure);
      throw failure;
    }
    float ms = 0;
    const bool is_read = !latest_ || succeeded(acl.aclrtEventElapsedTime(&ms, latest_, event));
    pending_.pop_front();
    if (is_read) {
      latest_time_ += std::max(ms, 0.0f) * 1e3;
      origin_ = std::max(origin_, recorded_at - latest_time_);
    }
    times_.push_back(is_read ? latest_time_ : NAN);
    if (const aclrtEvent free = is_read ? std::exchange(latest_, event) : event)
      spare_.push_back(free);
  }
}

void Stamps::clear() {
  for (const Pending& each : std::exchange(pending_, {})) drop(each.event);
  if (latest_) spare_.push_back(std::exchange(latest_, nullptr));
  times_.clear();
  latest_time_ = 0;
  origin_ = -INFINITY;
}

double Stamps::time(int64_t index) const {
  return index != kNone && static_cast<size_t>(index) < times_.size() ? times_[index] : NAN;
}

}  // namespace pg
