#include "launch/planner.h"

#include <condition_variable>
#include <future>
#include <thread>
#include <utility>

#include "stream/capture.h"

namespace pg {
namespace {

// Runs one job at a time, for one caller at a time.
class PlanningThread {
 public:
  ~PlanningThread() {
    hand_over({});
    thread_.join();
  }

  template <class Job>
  void run(Job&& job) {
    std::packaged_task<void()> task(std::forward<Job>(job));
    auto outcome = task.get_future();
    hand_over(std::move(task));
    outcome.get();
  }

 private:
  // An empty task ends the thread.
  void hand_over(std::packaged_task<void()> task) {
    {
      const std::lock_guard lock(mutex_);
      next_ = std::move(task);
    }
    arrived_.notify_one();
  }

  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      arrived_.wait(lock, [&] { return next_.has_value(); });
      auto task = *std::exchange(next_, std::nullopt);
      lock.unlock();
      if (!task.valid()) return;
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::optional<std::packaged_task<void()>> next_;
  std::thread thread_{[this] { serve(); }};
};

// The cache belongs to the thread of stage one. A repeatable executor leaves no entry there, but
// the launch of a one-shot executor does, on whichever thread. So a thread that has handed out one
// of those plans nothing more, and ends with its last executor.
template <bool kIsForOneLaunch>
class Planner {
 public:
  Planned plan(const Call& call) {
    const std::lock_guard lock(mutex_);
    if (!thread_) thread_ = std::make_shared<PlanningThread>();
    Planned planned;
    thread_->run([&] {
      const ContextGuard guard(*call.context);
      auto executor = std::make_unique<Executor>(guard, call);
      planned.workspace_size = executor->workspace_size();
      // Plans last, so each that kept a one-shot executor would keep a thread.
      if (executor->make_repeatable(call) || kIsForOneLaunch || !executor->destroy())
        planned.executor = std::move(executor);
    });
    if (!planned.executor) return planned;
    planned.executor->keep_thread(thread_);
    if (!planned.executor->is_repeatable()) thread_ = nullptr;
    return planned;
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<PlanningThread> thread_;
};

}  // namespace

Planned plan(const Call& call) { return immortal<Planner<false>>().plan(call); }

struct SingleUse::Uncached {
  explicit Uncached(const Call& call)
      : context(*call.context), executor(immortal<Planner<true>>().plan(call).executor) {}
  ~Uncached() { discard(std::move(executor), context); }

  const Context& context;
  std::unique_ptr<Executor> executor;
};

SingleUse::SingleUse(const ContextGuard& guard, const Call& call) {
  if (traits_of(*call.op).has_complete_key) {
    one_shot_.emplace(guard, call);
  } else {
    uncached_ = std::make_shared<Uncached>(call);
  }
}

Executor& SingleUse::executor() { return one_shot_ ? *one_shot_ : *uncached_->executor; }

void SingleUse::launch(const ContextGuard& guard, Call& call, Stream& stream,
                       const pg_view* workspace, const char* label) {
  executor().launch(guard, call, stream, workspace, label);
  if (!executor().is_repeatable()) return;
  if (const auto capture = stream.capture()) capture->keep(uncached_);
}

void discard(std::unique_ptr<Executor> executor, const Context& context) {
  if (executor && !context.is_open()) (void)executor.release();
}

KeptExecutor::~KeptExecutor() {
  if (context_) discard(std::move(executor_), *context_);
}

bool KeptExecutor::launch(const ContextGuard& guard, Call& call, Stream& stream, const char* label,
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
  if (executor_) executor_->launch(guard, call, stream, nullptr, label, traits);
  return executor_ != nullptr;
}

}  // namespace pg
