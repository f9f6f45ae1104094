// An untimed ACL synchronisation on a thread of its own, so that its caller can stop waiting.
#pragma once

#include <functional>
#include <future>
#include <optional>

#include "stream/context.h"

namespace pg {

class BackgroundWait {
 public:
  // `synchronize` calls the ACL function named `call`. Returns once the thread is about to.
  BackgroundWait(const Context& context, const char* call, std::function<int()> synchronize);

  bool ends_by(Clock::time_point deadline) const;
  bool has_ended() const { return ends_by(Clock::time_point::min()); }
  // Waits for the end.
  const std::optional<Failure>& failure() const { return result_.get(); }

 private:
  std::shared_future<std::optional<Failure>> result_;
};

}  // namespace pg
