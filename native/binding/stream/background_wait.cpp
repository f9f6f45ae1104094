#include "stream/background_wait.h"

#include "stream/waiting.h"

namespace pg {
namespace {

std::optional<Failure> run(const Context& context, const char* call,
                           const std::function<int()>& synchronize, std::promise<void>& started) {
  std::optional<ContextGuard> guard;
  try {
    guard.emplace(context);
  } catch (...) {
    started.set_exception(std::current_exception());
    return std::nullopt;
  }
  started.set_value();
  const int code = synchronize();
  if (code == ACL_SUCCESS) return std::nullopt;
  return Failure{code, call, take_error_text(), {}};
}

}  // namespace

BackgroundWait::BackgroundWait(const Context& context, const char* call,
                               std::function<int()> synchronize) {
  std::promise<void> started;
  std::promise<std::optional<Failure>> ended;
  auto start = started.get_future();
  result_ = ended.get_future();
  std::thread([&context, call, synchronize = std::move(synchronize), started = std::move(started),
               ended = std::move(ended)]() mutable {
    ended.set_value(run(context, call, synchronize, started));
  }).detach();
  start.get();
}

bool BackgroundWait::ends_by(Clock::time_point deadline) const {
  return result_.wait_until(on_system_clock(deadline)) == std::future_status::ready;
}

}  // namespace pg
