// Executors that stay clear of ACL's executor cache: those that last for more than one launch, and
// those of operators whose cache key may leave out an argument.
#pragma once

#include <optional>

#include "launch/executor.h"

namespace pg {

struct Planned {
  // Repeatable if ACL agrees. Else null, or fit for one launch if only that can free it.
  std::unique_ptr<Executor> executor;
  uint64_t workspace_size;
};

// Runs stage one on a thread whose executor cache is empty.
Planned plan(const Call& call);
// After another library's reset the executor may be dead, so then it is left alone.
void discard(std::unique_ptr<Executor> executor, const Context& context);

// The executor of a single launch. It may come from ACL's cache only if the key is complete.
class SingleUse {
 public:
  SingleUse(const ContextGuard& guard, const Call& call);

  void launch(const ContextGuard& guard, Call& call, Stream& stream, const pg_view* workspace,
              const char* label);
  void finish(const Call& call, pg_shape* shapes) { executor().finish(call, shapes); }

 private:
  struct Uncached;

  Executor& executor();

  std::optional<Executor> one_shot_;
  std::shared_ptr<Uncached> uncached_;
};

// For a call that comes again and again, with other addresses but otherwise the same. Unlike a
// plan it keeps no memory: between launches its executor has only stale addresses.
class KeptExecutor {
 public:
  // A trip to the planner's thread costs about as much as it saves in this many calls.
  static constexpr int kCallsBeforePlanning = 16;

  explicit KeptExecutor(int calls_until_planning = kCallsBeforePlanning)
      : calls_until_planning_(calls_until_planning) {}
  ~KeptExecutor();

  // Returns false if the caller has to make a one-shot executor instead.
  bool launch(const ContextGuard& guard, Call& call, Stream& stream, const char* label,
              int traits = kPlain);

 private:
  LightMutex mutex_;
  int calls_until_planning_;
  const Context* context_ = nullptr;
  std::unique_ptr<Executor> executor_;
};

}  // namespace pg
