// One-shot operator calls, and plans.
#include <cstring>

#include "launch/index_check.h"
#include "launch/planner.h"
#include "stream/capture.h"

using namespace pg;

namespace {

void call_once(Call& call, pg_handle stream_handle, const pg_view* workspace, const char* label,
               pg_shape* shapes, const pg_index_rule* rule = nullptr) {
  const auto stream = find_stream(*call.context, stream_handle);
  const ContextGuard guard(*call.context);
  SingleUse executor(guard, call);  // What stage one refuses needs no check.
  CheckedIndex index(guard, *stream, rule, call.views, call.accesses, label);
  executor.launch(guard, call, *stream, workspace, label);
  index.keep();
  executor.finish(call, shapes);
}

// A call with its own copy of the views, which Python may free.
class KeptCall {
 public:
  explicit KeptCall(Call given) : call(std::move(given)) {
    for (size_t index = 0; index < call.view_count; ++index) {
      views_.push_back(call.views[index] ? copy(*call.views[index]) : nullptr);
    }
    call.views = views_.data();
  }

  Call call;

 private:
  const pg_view* copy(const pg_view& view) {
    const size_t bytes = sizeof view + 2 * view.rank * sizeof view.dims[0];
    void* room = copies_.emplace_back(new std::byte[bytes]).get();
    return static_cast<const pg_view*>(std::memcpy(room, &view, bytes));
  }

  std::vector<std::unique_ptr<std::byte[]>> copies_;
  std::vector<const pg_view*> views_;
};

class Plan final : public Object, public std::enable_shared_from_this<Plan> {
 public:
  Plan(const pg_operator& op, Context& context, const pg_view** views, std::vector<int64_t> values)
      : values_(std::move(values)),
        kept_(Call(op, context, views, values_.data())),
        user_(context) {
    plan(kept_.call);
  }

  ~Plan() override { discard(std::move(executor_), *kept_.call.context); }

  bool needs_safe_point() const override { return true; }

  std::pair<uint64_t, bool> describe() {
    const std::lock_guard lock(mutex_);
    return {workspace_size_, is_reusable()};
  }

  void rebind(const pg_view** views, bool only_addresses_differ) {
    const std::lock_guard lock(mutex_);
    const Call& old = kept_.call;
    KeptCall next(Call(*old.op, *old.context, views, values_.data()));
    if (!only_addresses_differ || !is_reusable() || !executor_->rebind(next.call)) {
      executor_ = nullptr;  // If planning fails now, launches plan the old call again.
      plan(next.call);
    }
    kept_ = std::move(next);
  }

  void launch(pg_handle stream, const pg_view* workspace, const char* label, pg_shape* shapes) {
    const std::lock_guard lock(mutex_);  // Executors have no lock of their own.
    Call& call = kept_.call;
    if (!executor_ || executor_->is_spent()) {
      return call_once(call, stream, workspace, label, shapes);
    }
    Context& context = *call.context;
    const auto target = find_stream(context, stream);
    executor_->launch(ContextGuard(context), call, *target, workspace, label);
    if (const auto capture = target->capture()) capture->keep(shared_from_this());
    executor_->finish(call, shapes);
  }

 private:
  bool is_reusable() const {
    return executor_ && executor_->is_repeatable() && !executor_->is_spent();
  }

  void plan(const Call& call) {
    Planned planned = pg::plan(call);
    executor_ = std::move(planned.executor);
    workspace_size_ = planned.workspace_size;
  }

  std::mutex mutex_;
  const std::vector<int64_t> values_;  // An executor may point at the text in here.
  KeptCall kept_;
  ContextUser user_;
  std::unique_ptr<Executor> executor_;  // Null or spent if each launch has to plan again.
  uint64_t workspace_size_ = 0;
};

}  // namespace

pg_status pg_operator_call(const pg_operator* op, int device, const pg_view** tensors,
                           const int64_t* values, const pg_index_rule* rule, pg_handle stream,
                           const char* label) {
  return guarded([&] {
    Call call(*op, Context::of(device), tensors, values);
    call_once(call, stream, nullptr, label, nullptr, rule);
  });
}

pg_status pg_operator_call_for_shapes(const pg_operator* op, int device, const pg_view** tensors,
                                      const int64_t* values, pg_handle stream, const char* label,
                                      pg_shape* shapes) {
  return guarded([&] {
    Call call(*op, Context::of(device), tensors, values);
    call_once(call, stream, nullptr, label, shapes);
  });
}

pg_status pg_plan_create(const pg_operator* op, int device, const pg_view** tensors,
                         const int64_t* values, size_t value_count, pg_handle* plan) {
  return guarded([&] {
    *plan = publish(std::make_shared<Plan>(*op, Context::of(device), tensors,
                                           std::vector(values, values + value_count)));
  });
}

pg_status pg_plan_describe(pg_handle plan, uint64_t* workspace_size, bool* reusable) {
  return guarded([&] { std::tie(*workspace_size, *reusable) = find<Plan>(plan)->describe(); });
}

pg_status pg_plan_rebind(pg_handle plan, const pg_view** tensors, bool only_addresses_differ) {
  return guarded([&] { find<Plan>(plan)->rebind(tensors, only_addresses_differ); });
}

pg_status pg_plan_launch(pg_handle plan, pg_handle stream, const pg_view* workspace,
                         const char* label) {
  return pg_plan_launch_for_shapes(plan, stream, workspace, label, nullptr);
}

pg_status pg_plan_launch_for_shapes(pg_handle plan, pg_handle stream, const pg_view* workspace,
                                    const char* label, pg_shape* shapes) {
  return guarded([&] { find<Plan>(plan)->launch(stream, workspace, label, shapes); });
}
