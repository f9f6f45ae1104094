// What stage one hands to stage two: one-shot and repeatable executors, and the executor cache.
#pragma once

#include <vector>

#include "aclnn/acl_meta.h"
#include "device/work.h"
#include "ops/framework/descriptors.h"

namespace emu {

// The shapes that a run has given its outputs, where they depend on the data.
struct FoundShapes {
  std::vector<std::pair<size_t, Dims>> by_slot;
  std::atomic<bool> is_complete{false};
};

// An operator, planned for certain layouts but for no addresses.
class OperatorPlan {
 public:
  virtual ~OperatorPlan() = default;

  // `first_elements` has an address for each tensor, the inputs and then the outputs, and last
  // that of the workspace.
  virtual std::unique_ptr<Work> bind(const char* operator_name,
                                     const std::vector<std::byte*>& first_elements) const = 0;

  uint64_t workspace_bytes = 0;  // Zero if and only if there is nothing to do.
  bool cacheable = true;
  std::optional<size_t> list_parameter;  // Which of its inputs is a tensor list.
  bool takes_only_lists = false;         // It has no tensor outside a list.
  std::vector<int64_t> attributes;       // As the executor cache's key has them.
  int64_t unkeyed = 0;  // Stands for attributes that shape the plan, but that the key omits.
  const char* not_repeatable_because = nullptr;
  // If there are any, stage two waits for the stream and puts them into the descriptors.
  std::shared_ptr<FoundShapes> found_shapes;
};

using Plan = std::unique_ptr<OperatorPlan>;

struct Argument {
  const char* name;
  const aclTensor* handle;
  std::shared_ptr<Tensor> tensor;
  size_t slot = 0;  // Its place among the addresses that `bind` gets.

  const Layout& layout() const { return tensor->layout; }
};

inline Argument argument(const char* name, const aclTensor* handle) {
  return {name, handle, registry<aclTensor>().get(handle, name)};
}

struct ThreadCache;

enum class Numbering { kInputs, kOutputs, kAll };

// Stage one's result for an operator project. It holds addresses, and needs no descriptor later.
class GeneratedCall {
 public:
  virtual ~GeneratedCall() = default;

  // `index` counts tensors or, with a `member`, parameters.
  virtual void move(Numbering numbering, size_t index, std::optional<size_t> member,
                    const Tensor& to) = 0;
};

template <>
struct Descriptor<aclOpExecutor> {
  static constexpr const char* kName = "aclOpExecutor";

  struct Slot {
    const char* name;
    const aclTensor* handle;
    void* planned_data;
    int64_t first_byte;
    int64_t end_byte;
  };

  const char* operator_name;
  std::unique_ptr<OperatorPlan> plan;
  std::vector<Slot> slots;  // Inputs, then outputs.
  size_t inputs;
  uint64_t cache_key;
  bool cache_hit;
  std::weak_ptr<ThreadCache> cache;
  bool replays_other_plan;
  bool repeatable = false;
  std::unique_ptr<GeneratedCall> generated = nullptr;  // In place of the plan, slots and cache.
};

// Any stage, even one that fails, ends the chance to make the previous executor repeatable.
void begin_operator_call();

// `tensors` has the inputs, then the outputs.
aclOpExecutor* new_executor(const char* operator_name, std::unique_ptr<OperatorPlan> plan,
                            const Argument* tensors, size_t inputs, size_t outputs);
void make_repeatable(const aclOpExecutor* handle);

void set_address(const aclOpExecutor* handle, Numbering numbering, size_t index,
                 const aclTensor* tensor, void* address);
void set_member_address(const aclOpExecutor* handle, Numbering numbering, size_t parameter,
                        size_t member, const aclTensorList* list, void* address);

// Needs the scheduler's lock.
std::shared_ptr<Stream> stream_for_launch(aclrtStream handle);
// Stage two.
void launch(const char* operator_name, void* workspace, uint64_t workspace_bytes,
            const aclOpExecutor* handle, aclrtStream stream);
// What a failed stage two does to its executor.
void discard_if_one_shot(const aclOpExecutor* handle);

}  // namespace emu
