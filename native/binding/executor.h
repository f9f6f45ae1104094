// The two stages of an aclnn operator, with the descriptors and the executor between them.
#pragma once

#include "stream.h"

namespace pg {

// An operator with all its arguments.
struct Call {
  struct Tensor {
    std::shared_ptr<Block> block;  // Null for an absent tensor.
    int dtype = 0;
    int64_t offset = 0;
    int64_t storage_elements = 0;
    std::vector<int64_t> dims;  // The shape, then the strides.
  };

  Call(const pg_operator& op, Context& context, const pg_view** views, const int64_t* values);

  const pg_operator* op;
  Context* context;
  std::vector<Tensor> tensors;
  std::vector<int64_t> integers;
  std::vector<Access> accesses;
};

class Executor {
 public:
  // Stage one.
  Executor(const Bound& bound, const Call& call);
  ~Executor();
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  // Call straight after stage one, on its thread.
  bool make_repeatable();
  // Returns false if the executor is unfit for these arguments, and from then on for any.
  bool rebind(const Call& old_call, const Call& new_call);
  // Stage two. Without a workspace it uses the stream's.
  void launch(const Bound& bound, Call& call, Stream& stream, const pg_view* workspace,
              const char* label);

  uint64_t workspace_size() const { return workspace_size_; }

 private:
  struct DestroyTensor {
    void operator()(aclTensor* tensor) const { release(acl.aclDestroyTensor, tensor); }
  };

  std::vector<std::unique_ptr<aclTensor, DestroyTensor>> descriptors_;
  aclOpExecutor* handle_ = nullptr;
  uint64_t workspace_size_ = 0;
  bool repeatable_ = false;
};

}  // namespace pg
