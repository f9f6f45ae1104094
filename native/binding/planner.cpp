#include "planner.h"

#include <condition_variable>
#include <future>

#include "capture.h"

namespace pg {
namespace {

// The thread that makes every plan's executor. It launches nothing, so its executor cache stays
// empty and cannot deny repeatability; and it never ends, as executors demand of their thread.
class Planner {
 public:
  Planner() {
    std::thread([this] { serve(); }).detach();
  }

  template <class Job>
  void run(Job&& job) {
    std::packaged_task<void()> task(std::forward<Job>(job));
    auto outcome = task.get_future();
    {
      const std::lock_guard lock(mutex_);
      tasks_.push_back(std::move(task));
    }
    arrived_.notify_one();
    outcome.get();
  }

 private:
  [[noreturn]] void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      arrived_.wait(lock, [&] { return !tasks_.empty(); });
      auto task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<std::packaged_task<void()>> tasks_;
};

}  // namespace

Planned plan(const Call& call) {
  Planned planned;
  immortal<Planner>().run([&] {
    const Bound bound(*call.context);
    auto executor = std::make_unique<Executor>(bound, call);
    planned.workspace_size = executor->workspace_size();
    // Launching a refused executor would fill this thread's cache, so it goes if it can.
    if (executor->make_repeatable(call) || !executor->destroy())
      planned.executor = std::move(executor);
  });
  return planned;
}

void discard(std::unique_ptr<Executor> executor, const Context& context) {
  if (executor && !context.is_open()) (void)executor.release();
}

KeptExecutor::~KeptExecutor() {
  if (context_) discard(std::move(executor_), *context_);
}

bool KeptExecutor::launch(const Bound& bound, Call& call, Stream& stream, const char* label,
                          int traits) {
  // The thread that has the executor may be waiting for room on another stream. And a graph would
  // have to keep it.
  const std::unique_lock alone(mutex_, std::try_to_lock);
  if (!alone || is_anyone_capturing()) return false;
  // ACL is asked once. If it refuses, now or at a rebinding, the calls stay one-shot.
  if (calls_until_planning_ > 0 && --calls_until_planning_ == 0) {
    context_ = call.context;
    executor_ = plan(call).executor;
  }
  if (executor_ && !(executor_->is_repeatable() && executor_->rebind(call))) executor_ = nullptr;
  if (executor_) executor_->launch(bound, call, stream, nullptr, label, traits);
  return executor_ != nullptr;
}

}  // namespace pg
