#include "launch/repeated_call.h"

#include "launch/index_operators.h"
#include "launch/kinds.h"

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

// Zero means never. After a list without members it is in doubt how an executor numbers its
// tensors.
int calls_until_planning(const pg_operator& op, const int64_t* values) {
  for (const char* kind = op.kinds; *kind; ++kind) {
    if (is_tensor(*kind)) continue;
    if (*values++ <= 0 && is_tensor_list(*kind)) return 0;
  }
  return traits_of(op).has_complete_key ? KeptExecutor::kCallsBeforePlanning : 1;
}

class RepeatedCall final : public Object {
 public:
  RepeatedCall(const pg_operator& op, Context& context, std::vector<int64_t> values,
               bool keeps_executor)
      : op_(op),
        context_(context),
        values_(std::move(values)),
        user_(context),
        executor_(keeps_executor ? calls_until_planning(op, values_.data()) : 0) {}

  bool needs_safe_point() const override { return true; }

  void launch(const std::vector<const pg_view*>& views, size_t results, const pg_index_rule* rule,
              pg_handle stream_handle, const char* label) {
    const auto stream = find_stream(context_, stream_handle);
    for (auto next = views.end() - results; next != views.end(); ++next) {
      auto* const view = const_cast<pg_view*>(*next);
      if (!view || view->block) continue;
      view->block = publish(context_.device_pool.allocate(dense_bytes(*view), stream.get()));
    }
    Call call(op_, context_, views.data(), values_.data());
    if (may_alias(call.accesses)) throw PG_CLOSED;
    const ContextGuard guard(context_);
    CheckedIndex index(guard, *stream, rule, views.data(), call.accesses, label, &index_executors_);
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
                          bool keeps_executor, pg_handle& repeated) noexcept {
  return guarded([&] {
    repeated =
        publish(std::make_shared<RepeatedCall>(op, Context::of(device), values, keeps_executor));
  });
}

pg_status launch_repeated(pg_handle repeated, const std::vector<const pg_view*>& views,
                          size_t results, const pg_index_rule* rule, pg_handle stream,
                          const char* label) noexcept {
  return guarded(
      [&] { find<RepeatedCall>(repeated)->launch(views, results, rule, stream, label); });
}

}  // namespace pg
