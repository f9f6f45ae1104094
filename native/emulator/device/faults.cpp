#include "device/faults.h"

#include <atomic>
#include <mutex>
#include <set>
#include <utility>

#include "device/handles.h"
#include "device/scheduler.h"

namespace emu {
namespace {

constexpr size_t kMostKeptFaults = 4096;

struct Exceptions {
  std::mutex mutex;
  // Held while callbacks run, so that no wait returns before they have been told.
  std::mutex running;
  aclrtExceptionInfoCallback single = nullptr;
  std::set<aclrtExceptionInfoCallback> registered;
  std::deque<aclrtExceptionInfo> posted;
};

std::atomic<bool> any_exception{false};

}  // namespace

void Faults::add(uint64_t position, Error error) {
  if (undescribed_.size() < kMostKeptFaults) undescribed_.push_back({position, std::move(error)});
}

std::optional<Error> Faults::take() {
  if (undescribed_.empty()) return std::exchange(described_, std::nullopt);
  return std::exchange(*this, {}).undescribed_.front().error;
}

std::optional<Error> Faults::describe_before(uint64_t position) {
  if (undescribed_.empty() || undescribed_.front().position >= position) return std::nullopt;
  described_ = std::move(undescribed_.front().error);
  while (!undescribed_.empty() && undescribed_.front().position < position) {
    undescribed_.pop_front();
  }
  return described_;
}

void set_exception_callback(aclrtExceptionInfoCallback callback) {
  auto& exceptions = immortal<Exceptions>();
  const std::lock_guard lock(exceptions.mutex);
  exceptions.single = callback;
}

void register_exception_callback(aclrtExceptionInfoCallback callback, bool is_wanted) {
  auto& exceptions = immortal<Exceptions>();
  const std::lock_guard lock(exceptions.mutex);
  exceptions.registered.erase(callback);
  if (is_wanted) exceptions.registered.insert(callback);
}

void post_exception(const aclrtExceptionInfo& info) {
  auto& exceptions = immortal<Exceptions>();
  const std::lock_guard lock(exceptions.mutex);
  if (!exceptions.single && exceptions.registered.empty()) return;
  if (exceptions.posted.size() < kMostKeptFaults) exceptions.posted.push_back(info);
  any_exception = true;
}

void run_exception_callbacks() {
  if (!any_exception || in_callback) return;
  auto& exceptions = immortal<Exceptions>();
  const std::lock_guard alone(exceptions.running);
  std::unique_lock lock(exceptions.mutex);
  while (!exceptions.posted.empty()) {
    aclrtExceptionInfo info = exceptions.posted.front();
    exceptions.posted.pop_front();
    auto callbacks = exceptions.registered;
    if (exceptions.single) callbacks.insert(exceptions.single);
    lock.unlock();
    in_callback = true;
    for (const auto callback : callbacks) callback(&info);
    in_callback = false;
    lock.lock();
  }
  any_exception = false;
}

}  // namespace emu
