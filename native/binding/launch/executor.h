// The two stages of an aclnn operator, with the descriptors and the executor between them.
#pragma once

#include "launch/shapes.h"
#include "stream/stream.h"

namespace pg {

class Executor {
 public:
  // Stage one.
  Executor(const ContextGuard& guard, const Call& call);
  ~Executor();
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  // Call straight after stage one, on its thread.
  bool make_repeatable(const Call& call);
  // Returns false, and stays fit for one launch, if the toolkit does not know the executor. That is
  // so if a custom package has made it by itself, and then only its stage two can free it.
  bool destroy();
  // For a call that differs only in its addresses. After false the executor is unfit for any.
  bool rebind(const Call& call);
  // Stage two. Without a workspace it uses the stream's.
  void launch(const ContextGuard& guard, Call& call, Stream& stream, const pg_view* workspace,
              const char* label, int traits = kPlain);

  // After a launch. See report_shapes.
  void finish(const Call& call, pg_shape* shapes);
  // An executor must not outlive the thread that ran its stage one.
  void keep_thread(std::shared_ptr<void> thread) { thread_ = std::move(thread); }

  uint64_t workspace_size() const { return workspace_size_; }
  bool is_repeatable() const { return repeatable_; }
  // Whether it is unfit for another launch.
  bool is_spent() const { return !handle_ || has_other_shapes_; }

 private:
  std::shared_ptr<void> thread_;
  Descriptors descriptors_;
  Shapes planned_shapes_;
  std::vector<void*> addresses_;  // Of the tensors that are present, once it is repeatable.
  aclOpExecutor* handle_ = nullptr;
  uint64_t workspace_size_ = 0;
  bool repeatable_ = false;
  bool has_other_shapes_ = false;
};

}  // namespace pg
