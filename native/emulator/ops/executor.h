// What stage one hands to stage two: one-shot and repeatable executors, and the executor cache.
#pragma once

#include <initializer_list>

#include "aclnn/acl_meta.h"
#include "device/work.h"
#include "ops/descriptors.h"

namespace emu {

// An operator, planned for certain layouts but for no addresses.
class OperatorPlan {
 public:
  virtual ~OperatorPlan() = default;

  // `first_elements` has an address for each tensor, in the order of the arguments.
  virtual std::unique_ptr<Work> bind(const std::vector<std::byte*>& first_elements) const = 0;

  uint64_t workspace_bytes = 0;  // Zero if and only if there is nothing to do.
  bool cacheable = true;
  const char* not_repeatable_because = nullptr;
};

struct Argument {
  const char* name;
  const aclTensor* handle;
  std::shared_ptr<Tensor> tensor;
};

inline Argument argument(const char* name, const aclTensor* handle) {
  return {name, handle, registry<aclTensor>().get(handle, name)};
}

struct ThreadCache;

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
  bool repeatable = false;
};

// Any stage, even one that fails, ends the chance to make the previous executor repeatable.
void begin_operator_call();

aclOpExecutor* new_executor(const char* operator_name, std::unique_ptr<OperatorPlan> plan,
                            std::initializer_list<const Argument*> inputs,
                            std::initializer_list<const Argument*> outputs,
                            std::initializer_list<int64_t> attributes);
void make_repeatable(const aclOpExecutor* handle);

enum class Numbering { kInputs, kOutputs, kAll };
void set_address(const aclOpExecutor* handle, Numbering numbering, size_t index,
                 const aclTensor* tensor, void* address);

// Stage two.
void launch(const char* operator_name, void* workspace, uint64_t workspace_bytes,
            const aclOpExecutor* handle, aclrtStream stream);
// What a failed stage two does to its executor.
void discard_if_one_shot(const aclOpExecutor* handle);

// What one temporary adds to a workspace.
uint64_t temporary_bytes(const Layout& layout);

}  // namespace emu
