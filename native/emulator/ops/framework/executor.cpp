#include "ops/framework/executor.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <unordered_map>

#include "device/runtime.h"
#include "device/settings.h"

namespace emu {

// Planning is cheap here, so the cache keeps keys alone. What matters is how a hit behaves.
struct ThreadCache {
  // Returns the `unkeyed` of the plan that filled the entry.
  std::optional<int64_t> find(uint64_t key) {
    const std::lock_guard lock(mutex);
    const auto entry = keys.find(key);
    return entry == keys.end() ? std::nullopt : std::optional(entry->second);
  }

  void insert(uint64_t key, int64_t unkeyed) {
    const std::lock_guard lock(mutex);
    if (keys.emplace(key, unkeyed).second) by_age.push_back(key);
    for (; by_age.size() > settings().executor_cache_limit; by_age.pop_front()) {
      keys.erase(by_age.front());
    }
  }

  std::mutex mutex;
  std::unordered_map<uint64_t, int64_t> keys;
  std::deque<uint64_t> by_age;
};

namespace {

using Executor = Descriptor<aclOpExecutor>;

thread_local const aclOpExecutor* just_planned = nullptr;

const std::shared_ptr<ThreadCache>& this_thread_cache() {
  struct Owner {
    std::shared_ptr<ThreadCache> cache{new ThreadCache};
  };
  return per_thread<Owner>().cache;
}

class Hash {
 public:
  void add(uint64_t word) {
    value_ = (value_ ^ word) * 0x9e3779b97f4a7c15;
    value_ ^= value_ >> 29;
  }

  void add(const Layout& layout) {
    for (const Dims* dims : {&layout.shape, &layout.strides, &layout.storage_shape}) {
      add(dims->size());
      for (const int64_t dim : *dims) add(dim);
    }
    add(layout.dtype);
    add(layout.format);
    add(layout.offset);
  }

  uint64_t value() const { return value_; }

 private:
  uint64_t value_ = 1;
};

void require_aligned(const char* what, const void* address) {
  if (reinterpret_cast<uintptr_t>(address) % 32 == 0) return;
  fail(ACLNN_ERR_PARAM_INVALID, "the address of ", what, " (", address,
       ") is not aligned to 32 bytes. Express a slice through the offset, not the pointer");
}

// The memory of one launch. A bad address is a device fault, so it shows at synchronisation.
class Addresses {
 public:
  Addresses(const char* user, int device) : user_(user), device_(device) {}

  std::byte* resolve(const char* what, void* base, int64_t first_byte, int64_t end_byte) {
    require_aligned(what, base);
    if (check::is_on()) check::expect(user_, what, base, end_byte);
    try {
      auto allocation = memory().find(base, end_byte, what);
      if (!allocation || allocation->place == Place::kPinned) {
        fail(0, what, " (", base, ") is not device memory");
      }
      if (allocation->place == Place::kDevice && allocation->device != device_) {
        fail(0, what, " is on device ", allocation->device, ", but the stream on device ", device_);
      }
      allocations_.push_back(std::move(allocation));
      return static_cast<std::byte*>(base) + first_byte;
    } catch (const Error& error) {
      if (problem_.empty()) problem_ = error.text;
      return nullptr;
    }
  }

  void hand_to(Work& work) {
    work.uses(std::move(allocations_));
    if (!problem_.empty()) work.doom(problem_);
  }

 private:
  const char* user_;
  int device_;
  std::vector<std::shared_ptr<Allocation>> allocations_;
  std::string problem_;
};

std::unique_ptr<Work> bind(const Executor& executor, void* workspace, int device) {
  Addresses addresses(executor.operator_name, device);
  std::vector<std::byte*> first_elements;
  first_elements.reserve(executor.slots.size());
  for (const Executor::Slot& slot : executor.slots) {
    const auto tensor = registry<aclTensor>().find(slot.handle);
    if (!tensor) {
      fail(ACLNN_ERR_INNER_NULLPTR, "the descriptor of ", slot.name,
           " was destroyed while its executor still points into it");
    }
    void* base = executor.cache_hit ? slot.planned_data : tensor->data;
    first_elements.push_back(addresses.resolve(slot.name, base, slot.first_byte, slot.end_byte));
  }
  addresses.resolve("workspace", workspace, 0, executor.plan->workspace_bytes);
  auto work = executor.plan->bind(executor.operator_name, first_elements);
  addresses.hand_to(*work);
  if (executor.replays_other_plan) {
    work->doom(
        "stage one was a hit in this thread's executor cache, whose key omits this operator's "
        "attributes, so a device replays the plan of an earlier call that had others. Make every "
        "executor of this operator repeatable, or set ACLNN_CACHE_LIMIT=0");
  }
  return work;
}

std::shared_ptr<Stream> stream_for_launch(aclrtStream handle) {
  try {
    return runtime().own_stream(handle);
  } catch (const Error& error) {
    fail(ACLNN_ERR_RUNTIME_ERROR, "the runtime refused the launch with ", error.code, ": ",
         error.text);
  }
}

std::shared_ptr<Executor> find_executor(const aclOpExecutor* handle) {
  if (!handle) fail(ACLNN_ERR_INNER_NULLPTR, "executor is NULL");
  return registry<aclOpExecutor>().get(handle, "executor");
}

}  // namespace

void begin_operator_call() { just_planned = nullptr; }

aclOpExecutor* new_executor(const char* operator_name, std::unique_ptr<OperatorPlan> plan,
                            const Argument* tensors, size_t inputs, size_t outputs) {
  const size_t count = inputs + outputs;
  Hash key;
  key.add(reinterpret_cast<uintptr_t>(operator_name));
  key.add(static_cast<uint64_t>(chip().arch));
  key.add(plan->attributes.size());
  for (const int64_t attribute : plan->attributes) key.add(attribute);

  std::vector<Executor::Slot> slots;
  slots.reserve(count);
  for (const Argument* given = tensors; given != tensors + count; ++given) {
    const Layout& layout = given->layout();
    const int64_t item = item_size(layout.dtype);
    key.add(layout);
    for (const auto& earlier : slots) key.add(earlier.handle == given->handle);
    slots.push_back({given->name, given->handle, given->tensor->data,
                     saturating_multiply(layout.offset, item),
                     layout.is_empty() ? 0 : saturating_multiply(layout.end(), item)});
  }
  const std::optional<int64_t> cached = this_thread_cache()->find(key.value());
  const bool replays_other_plan = cached && *cached != plan->unkeyed;
  aclOpExecutor* handle = registry<aclOpExecutor>().add(
      {operator_name, std::move(plan), std::move(slots), inputs, key.value(), cached.has_value(),
       this_thread_cache(), replays_other_plan});
  just_planned = handle;
  return handle;
}

void make_repeatable(const aclOpExecutor* handle) {
  const auto executor = find_executor(handle);
  if (executor->repeatable) return;
  const char* obstacle = executor->plan->not_repeatable_because;
  if (executor->cache_hit) obstacle = "stage one was a hit in this thread's executor cache";
  if (handle != just_planned) {
    obstacle = "the call must come straight after stage one, on the same thread";
  }
  if (obstacle) fail(ACLNN_ERR_INNER, "the executor stays one-shot, because ", obstacle);
  executor->repeatable = true;
}

void set_address(const aclOpExecutor* handle, Numbering numbering, size_t index,
                 const aclTensor* tensor, void* address) {
  const auto executor = find_executor(handle);
  if (!tensor) fail(ACLNN_ERR_INNER_NULLPTR, "tensor is NULL");
  size_t count = executor->slots.size();
  if (numbering == Numbering::kInputs) count = executor->inputs;
  if (numbering == Numbering::kOutputs) count -= executor->inputs;
  if (index >= count) {
    fail(ACLNN_ERR_PARAM_INVALID, "index is ", index, ", but there are only ", count,
         " such tensors");
  }
  // As on a device, only the descriptor changes. A fresh one does not affect the executor.
  registry<aclTensor>().get(tensor, "tensor")->data = address;
}

void launch(const char* operator_name, void* workspace, uint64_t workspace_bytes,
            const aclOpExecutor* handle, aclrtStream stream_handle) {
  begin_operator_call();
  const auto executor = registry<aclOpExecutor>().get(handle, "executor");
  const uint64_t needed = executor->plan->workspace_bytes;
  const bool lacks_workspace = !workspace && std::max(needed, workspace_bytes) > 0;
  if (!executor->repeatable || lacks_workspace) {
    registry<aclOpExecutor>().remove(handle, "executor");
  }
  if (lacks_workspace) {
    fail(ACLNN_ERR_PARAM_NULLPTR, "workspace is NULL, but stage one asked for ", needed,
         " bytes. The executor has been freed");
  }
  if (workspace_bytes < needed) {
    fail(ACLNN_ERR_PARAM_INVALID, "workspaceSize is ", workspace_bytes,
         ", but stage one asked for ", needed, " bytes");
  }
  if (std::strcmp(executor->operator_name, operator_name) != 0) {
    fail(ACLNN_ERR_PARAM_INVALID, "the executor was planned for ", executor->operator_name);
  }
  const auto cache = executor->cache.lock();
  if (!cache) {
    fail(ACLNN_ERR_INNER, "the thread that ran stage one has ended; it must outlive the executor");
  }
  {
    Lock lock = scheduler().lock();
    const auto stream = stream_for_launch(stream_handle);
    if (needed > 0) {
      scheduler().submit(lock, stream, bind(*executor, workspace, stream->context->device));
    }
  }
  if (!executor->repeatable && !executor->cache_hit && executor->plan->cacheable) {
    cache->insert(executor->cache_key, executor->plan->unkeyed);
  }
}

void discard_if_one_shot(const aclOpExecutor* handle) {
  const auto executor = registry<aclOpExecutor>().find(handle);
  if (executor && !executor->repeatable) registry<aclOpExecutor>().remove(handle, "executor");
}

}  // namespace emu
