#include "repeated_call.h"

#include "capture.h"
#include "planner.h"

namespace pg {
namespace {

// A trip to the planner's thread costs about as much as it saves in this many calls.
constexpr int kCallsBeforePlanning = 16;

// Unlike a plan it keeps no memory: between launches its executor has only stale addresses.
class RepeatedCall final : public Object {
 public:
  RepeatedCall(const pg_operator& op, Context& context, std::vector<int64_t> values,
               bool needs_plan)
      : op_(op),
        context_(context),
        values_(std::move(values)),
        needs_plan_(needs_plan),
        calls_until_planning_(needs_plan ? 1 : kCallsBeforePlanning),
        user_(context) {}

  ~RepeatedCall() override { discard(std::move(executor_), context_); }

  bool needs_safe_point() const override { return true; }

  void launch(const pg_view* const* views, pg_handle stream_handle, const char* label) {
    Call call(op_, context_, views, values_.data());
    const auto stream = find_stream(context_, stream_handle);
    const Bound bound(context_);
    // The thread that has the executor may be waiting for room on another stream. And a graph
    // would have to keep it.
    const std::unique_lock alone(mutex_, std::try_to_lock);
    if (alone && !is_anyone_capturing() && prepare_executor(call)) {
      return executor_->launch(bound, call, *stream, nullptr, label);
    }
    if (needs_plan_) throw PG_CLOSED;
    Executor(bound, call).launch(bound, call, *stream, nullptr, label);
  }

 private:
  // ACL is asked once. If it refuses, now or at a rebinding, the calls stay one-shot.
  bool prepare_executor(const Call& call) {
    if (calls_until_planning_ > 0 && --calls_until_planning_ == 0) executor_ = plan(call).executor;
    if (executor_ && !(executor_->is_repeatable() && executor_->rebind(call))) executor_ = nullptr;
    return executor_ != nullptr;
  }

  const pg_operator& op_;
  Context& context_;
  const std::vector<int64_t> values_;
  const bool needs_plan_;
  std::mutex mutex_;
  int calls_until_planning_;
  ContextUser user_;
  std::unique_ptr<Executor> executor_;
};

}  // namespace

pg_status create_repeated(const pg_operator& op, int device, const std::vector<int64_t>& values,
                          bool needs_plan, pg_handle& repeated) noexcept {
  return guarded([&] {
    repeated = publish(std::make_shared<RepeatedCall>(op, Context::of(device), values, needs_plan));
  });
}

pg_status launch_repeated(pg_handle repeated, const pg_view* const* views, pg_handle stream,
                          const char* label) noexcept {
  return guarded([&] { find<RepeatedCall>(repeated)->launch(views, stream, label); });
}

}  // namespace pg
