// One-shot operator calls, and plans.
#include <condition_variable>
#include <future>

#include "executor.h"

using namespace pg;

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

void call_once(Call& call, pg_handle stream_handle, const pg_view* workspace, const char* label) {
  const auto stream = find_stream(*call.context, stream_handle);
  const Bound bound(*call.context);
  Executor(bound, call).launch(bound, call, *stream, workspace, label);
}

class Plan final : public Object {
 public:
  explicit Plan(Call call) : call_(std::move(call)), user_(*call_.context) { plan(call_); }

  ~Plan() override {
    // After another library's reset the executor may be dead, so it is left alone.
    if (!call_.context->is_open()) (void)executor_.release();
  }

  bool needs_safe_point() const override { return true; }

  std::pair<uint64_t, bool> describe() {
    const std::lock_guard lock(mutex_);
    return {workspace_size_, executor_ != nullptr};
  }

  void rebind(const pg_view** views) {
    const std::lock_guard lock(mutex_);
    Call call(*call_.op, *call_.context, views, call_.integers.data());
    if (!executor_ || !executor_->rebind(call_, call)) {
      executor_ = nullptr;  // If planning fails now, launches plan the old call again.
      plan(call);
    }
    call_ = std::move(call);
  }

  void launch(pg_handle stream, const pg_view* workspace, const char* label) {
    const std::lock_guard lock(mutex_);  // Executors have no lock of their own.
    if (!executor_) return call_once(call_, stream, workspace, label);
    Context& context = *call_.context;
    executor_->launch(Bound(context), call_, *find_stream(context, stream), workspace, label);
  }

 private:
  void plan(const Call& call) {
    immortal<Planner>().run([&] {
      const Bound bound(*call.context);
      auto executor = std::make_unique<Executor>(bound, call);
      workspace_size_ = executor->workspace_size();
      if (executor->make_repeatable()) executor_ = std::move(executor);
    });
  }

  std::mutex mutex_;
  Call call_;
  ContextUser user_;
  std::unique_ptr<Executor> executor_;  // Null if each launch has to plan again.
  uint64_t workspace_size_ = 0;
};

}  // namespace

pg_status pg_operator_call(const pg_operator* op, int device, const pg_view** tensors,
                           const int64_t* integers, pg_handle stream, const char* label) {
  return guarded([&] {
    Call call(*op, Context::of(device), tensors, integers);
    call_once(call, stream, nullptr, label);
  });
}

pg_status pg_plan_create(const pg_operator* op, int device, const pg_view** tensors,
                         const int64_t* integers, pg_handle* plan) {
  return guarded([&] {
    *plan = publish(std::make_shared<Plan>(Call(*op, Context::of(device), tensors, integers)));
  });
}

pg_status pg_plan_describe(pg_handle plan, uint64_t* workspace_size, bool* reusable) {
  return guarded([&] { std::tie(*workspace_size, *reusable) = find<Plan>(plan)->describe(); });
}

pg_status pg_plan_rebind(pg_handle plan, const pg_view** tensors) {
  return guarded([&] { find<Plan>(plan)->rebind(tensors); });
}

pg_status pg_plan_launch(pg_handle plan, pg_handle stream, const pg_view* workspace,
                         const char* label) {
  return guarded([&] { find<Plan>(plan)->launch(stream, workspace, label); });
}
