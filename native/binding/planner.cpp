#include "planner.h"

#include <condition_variable>
#include <future>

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

}  // namespace pg
