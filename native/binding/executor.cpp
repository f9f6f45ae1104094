#include "executor.h"

#include <array>
#include <cstring>
#include <utility>

namespace pg {
namespace {

// Pointers and integers travel alike on x86-64 and AArch64, and spare arguments are ignored.
using Word = uint64_t;
using Words = std::array<Word, 8>;
using StageOne = aclnnStatus (*)(Word, Word, Word, Word, Word, Word, Word, Word);
using StageTwo = aclnnStatus (*)(void*, uint64_t, aclOpExecutor*, aclrtStream);

// The storage is described as one axis, as torch_npu does: the layout that operators meet most.
aclTensor* describe(const Call::Tensor& tensor) {
  if (!tensor.block) return nullptr;
  const size_t rank = tensor.dims.size() / 2;
  aclTensor* descriptor = acl.aclCreateTensor(
      tensor.dims.data(), rank, static_cast<aclDataType>(tensor.dtype), tensor.dims.data() + rank,
      tensor.offset, ACL_FORMAT_ND, &tensor.storage_elements, 1, tensor.block->address());
  if (!descriptor) throw Failure{ACLNN_ERR_INNER_NULLPTR, "aclCreateTensor", take_error_text(), {}};
  return descriptor;
}

}  // namespace

Call::Call(const pg_operator& op, Context& context, const pg_view** views, const int64_t* values)
    : op(&op), context(&context) {
  const size_t parameters = std::strlen(op.kinds);
  tensors.reserve(parameters);
  accesses.reserve(parameters + 1);
  for (const char* kind = op.kinds; *kind; ++kind) {
    if (*kind == 'i') {
      integers.push_back(*values++);
    } else if (const pg_view* view = *views++) {
      accesses.push_back(Access::of(*view, *kind == 'r' ? Mode::kRead : Mode::kWrite));
      const auto& block = accesses.back().block;
      tensors.push_back({block, view->dtype, view->offset,
                         static_cast<int64_t>(block->bytes() / view->item_size),
                         std::vector(view->dims, view->dims + 2 * view->rank)});
    } else {
      tensors.emplace_back();
    }
  }
}

Executor::Executor(const Bound&, const Call& call) {
  call.context->require_alive();
  descriptors_.reserve(call.tensors.size());
  Words words{};
  size_t count = 0;
  auto integer = call.integers.begin();
  for (const char* kind = call.op->kinds; *kind; ++kind) {
    if (*kind == 'i') {
      words.at(count++) = *integer++;
    } else {
      descriptors_.emplace_back(describe(call.tensors[descriptors_.size()]));
      words.at(count++) = reinterpret_cast<Word>(descriptors_.back().get());
    }
  }
  words.at(count++) = reinterpret_cast<Word>(&workspace_size_);
  words.at(count++) = reinterpret_cast<Word>(&handle_);
  check(call.op->stage_one_name, std::apply(reinterpret_cast<StageOne>(call.op->stage_one), words));
}

Executor::~Executor() {
  if (handle_) release(acl.aclDestroyAclOpExecutor, handle_);
}

bool Executor::make_repeatable() {
  return repeatable_ = succeeded(acl.aclSetAclOpExecutorRepeatable(handle_));
}

bool Executor::rebind(const Call& old_call, const Call& new_call) {
  for (size_t index = 0; index < descriptors_.size(); ++index) {
    const Call::Tensor &before = old_call.tensors[index], &after = new_call.tensors[index];
    if (before.offset != after.offset || before.storage_elements != after.storage_elements) {
      return false;
    }
    if (before.block == after.block) continue;
    // Some executors go by the index and some by the descriptor, so both must be the original.
    if (!succeeded(acl.aclSetTensorAddr(handle_, index, descriptors_[index].get(),
                                        after.block->address()))) {
      return false;
    }
  }
  return true;
}

void Executor::launch(const Bound& bound, Call& call, Stream& stream, const pg_view* workspace,
                      const char* label) {
  struct Restore {
    std::vector<Access>& accesses;
    const size_t size = accesses.size();
    ~Restore() { accesses.resize(size); }
  } const restore{call.accesses};

  void* scratch = nullptr;
  if (workspace_size_ > 0) {
    call.accesses.push_back(workspace ? Access::of(*workspace, Mode::kScratch)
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
  stream.submit(bound, call.accesses, label, [&] {
    // Stage two frees a one-shot executor, even when it fails.
    aclOpExecutor* executor = repeatable_ ? handle_ : std::exchange(handle_, nullptr);
    const auto stage_two = reinterpret_cast<StageTwo>(call.op->stage_two);
    check(call.op->name, stage_two(scratch, workspace_size_, executor, stream.handle()));
  });
}

}  // namespace pg
