#include "launch/repeated_call.h"

#include "launch/index_operators.h"

namespace pg {
namespace {

// Blocks that other code knows may lie over each other, which only Python looks into.
bool may_alias(const std::vector<Access>& accesses) {
  for (const Access& out : accesses) {
    if (out.mode == Mode::kRead || !out.block->is_exposed()) continue;
    for (const Access& other : accesses) {
      if (other.block != out.block && other.region.may_overlap(out.region)) return true;
    }
  }
  return false;
}

class RepeatedCall final : public Object {
 public:
  RepeatedCall(const pg_operator& op, Context& context, std::vector<int64_t> values)
      : op_(op),
        context_(context),
        values_(std::move(values)),
        user_(context),
        executor_(traits_of(op).has_complete_key ? KeptExecutor::kCallsBeforePlanning : 1) {}

  bool needs_safe_point() const override { return true; }

  void launch(const pg_view* const* views, const pg_index_rule* rule, pg_handle stream_handle,
              const char* label) {
    Call call(op_, context_, views, values_.data());
    if (may_alias(call.accesses)) throw PG_CLOSED;
    const auto stream = find_stream(context_, stream_handle);
    const ContextGuard guard(context_);
    CheckedIndex index(guard, *stream, rule, views, call.accesses, label, &index_executors_);
    if (!executor_.launch(guard, call, *stream, label)) {
      SingleUse(guard, call).launch(guard, call, *stream, nullptr, label);
    }
    index.keep();
  }

 private:
  const pg_operator& op_;
  Context& context_;
  const std::vector<int64_t> values_;
  ContextUser user_;
  KeptExecutor executor_;
  IndexExecutors index_executors_;
};

}  // namespace

pg_status create_repeated(const pg_operator& op, int device, const std::vector<int64_t>& values,
                          pg_handle& repeated) noexcept {
  return guarded(
      [&] { repeated = publish(std::make_shared<RepeatedCall>(op, Context::of(device), values)); });
}

pg_status launch_repeated(pg_handle repeated, const pg_view* const* views,
                          const pg_index_rule* rule, pg_handle stream, const char* label) noexcept {
  return guarded([&] { find<RepeatedCall>(repeated)->launch(views, rule, stream, label); });
}

}  // namespace pg
