#include "launch/executor.h"

#include <utility>

namespace pg {
namespace {

using StageTwo = aclnnStatus (*)(void*, uint64_t, aclOpExecutor*, aclrtStream);

}  // namespace

Executor::Executor(const ContextGuard&, const Call& call) {
  call.context->require_alive();
  const pg_operator& op = *call.op;
  Word packed[PG_MOST_WORDS];
  Word* results = descriptors_.describe(call, packed);
  results[0] = reinterpret_cast<Word>(&workspace_size_);
  results[1] = reinterpret_cast<Word>(&handle_);
  const Word status = call_packed(op.stage_one, op.words, op.word_count, packed);
  check(op.stage_one_name, static_cast<aclnnStatus>(status));
  try {
    planned_shapes_ = read_shapes(call, descriptors_);
  } catch (...) {
    destroy();
    throw;
  }
}

Executor::~Executor() { destroy(); }

bool Executor::make_repeatable(const Call& call) {
  for (const Access& access : call.accesses) addresses_.push_back(access.block->address());
  return repeatable_ = succeeded(acl.aclSetAclOpExecutorRepeatable(handle_));
}

bool Executor::destroy() {
  if (handle_ && try_twice(acl.aclDestroyAclOpExecutor, handle_)) handle_ = nullptr;
  return !handle_;
}

bool Executor::rebind(const Call& call) {
  for (size_t index = 0, present = 0; index < call.view_count; ++index) {
    if (!call.views[index]) continue;  // An absent tensor keeps its number.
    void* address = call.accesses[present].block->address();
    if (std::exchange(addresses_[present++], address) == address) continue;
    // Some executors go by the index and some by the descriptor, so both must be the original.
    if (!succeeded(acl.aclSetTensorAddr(handle_, index, descriptors_.tensor(index), address))) {
      return false;
    }
  }
  return true;
}

void Executor::launch(const ContextGuard& guard, Call& call, Stream& stream,
                      const pg_view* workspace, const char* label, int traits) {
  struct Restore {
    std::vector<Access>& accesses;
    const size_t size = accesses.size();
    ~Restore() { accesses.resize(size); }
  } const restore{call.accesses};

  void* scratch = nullptr;
  if (workspace_size_ > 0) {
    call.accesses.push_back(workspace ? Access::of(*workspace, Mode::kWrite)
                                      : stream.workspace(workspace_size_));
    scratch = call.accesses.back().address();
    if (const size_t given = call.accesses.back().bytes(); given < workspace_size_) {
      throw Failure{ACLNN_ERR_PARAM_INVALID,
                    {},
                    {},
                    "workspace has " + std::to_string(given) + " bytes, but the plan needs " +
                        std::to_string(workspace_size_) + "; pass a larger one, or none"};
    }
  }
  stream.submit(
      guard, call.accesses, label,
      [&] {
        // Stage two frees a one-shot executor, even when it fails.
        aclOpExecutor* executor = repeatable_ ? handle_ : std::exchange(handle_, nullptr);
        const auto stage_two = reinterpret_cast<StageTwo>(call.op->stage_two);
        check(call.op->name, stage_two(scratch, workspace_size_, executor, stream.handle()));
      },
      traits | (call.op->takes_indices ? kIndexed : kPlain));
}

void Executor::finish(const Call& call, pg_shape* shapes) {
  if (planned_shapes_.empty()) return;
  const Shapes launched = read_shapes(call, descriptors_);
  has_other_shapes_ = launched != planned_shapes_;
  report_shapes(call, planned_shapes_, launched, shapes);
}

}  // namespace pg
