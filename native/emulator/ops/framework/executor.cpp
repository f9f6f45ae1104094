#include "ops/framework/executor.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <unordered_map>

#include "device/capture.h"
#include "device/runtime.h"
#include "device/settings.h"
#include "ops/framework/addresses.h"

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

std::unique_ptr<Work> bind(const Executor& executor, void* workspace, int device) {
  Addresses addresses(executor.operator_name, device);
  std::vector<std::byte*> first_elements;
  first_elements.reserve(executor.slots.size() + 1);
  for (const Executor::Slot& slot : executor.slots) {
    const auto tensor = registry<aclTensor>().find(slot.handle);
    if (!tensor) {
      fail(ACLNN_ERR_INNER_NULLPTR, "the descriptor of ", slot.name,
           " was destroyed while its executor still points into it");
    }
    // An empty tensor needs no memory, and torch gives it none.
    if (slot.end_byte == 0) {
      first_elements.push_back(nullptr);
      continue;
    }
    void* base = executor.cache_hit ? slot.planned_data : tensor->data;
    require_aligned(slot.name, base);
    const bool is_good = addresses.add(slot.name, base, slot.end_byte);
    first_elements.push_back(is_good ? static_cast<std::byte*>(base) + slot.first_byte : nullptr);
  }
  require_aligned("workspace", workspace);
  addresses.add("workspace", workspace, executor.plan->workspace_bytes);
  first_elements.push_back(static_cast<std::byte*>(workspace));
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

void set_found_shapes(const Executor& executor) {
  const FoundShapes& found = *executor.plan->found_shapes;
  if (!found.is_complete) {
    fail(ACLNN_ERR_RUNTIME_ERROR, "the shape of the result is unknown, since the operator has not ",
         "run: its stream was aborted, or cannot be waited for");
  }
  for (const auto& [number, shape] : found.by_slot) {
    const Executor::Slot& slot = executor.slots[number];
    Layout& layout = registry<aclTensor>().get(slot.handle, slot.name)->layout;
    layout.shape = layout.storage_shape = shape;
    layout.strides = dense_strides(shape);
  }
}

std::shared_ptr<Executor> find_executor(const aclOpExecutor* handle) {
  if (!handle) fail(ACLNN_ERR_INNER_NULLPTR, "executor is NULL");
  return registry<aclOpExecutor>().get(handle, "executor");
}

}  // namespace

std::shared_ptr<Stream> stream_for_launch(aclrtStream handle) {
  try {
    return runtime().own_stream(handle);
  } catch (const Error& error) {
    fail(ACLNN_ERR_RUNTIME_ERROR, "the runtime refused the launch with ", error.code, ": ",
         error.text);
  }
}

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
  if (executor->generated) executor->repeatable = true;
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
  if (executor->generated) {
    const auto moved = registry<aclTensor>().get(tensor, "tensor");
    moved->data = address;
    return executor->generated->move(numbering, index, std::nullopt, *moved);
  }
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

void set_member_address(const aclOpExecutor* handle, Numbering numbering, size_t parameter,
                        size_t member, const aclTensorList* list, void* address) {
  const auto executor = find_executor(handle);
  if (!list) fail(ACLNN_ERR_INNER_NULLPTR, "list is NULL");
  if (!executor->generated && !executor->plan->takes_only_lists &&
      !(executor->plan->list_parameter == parameter && numbering != Numbering::kOutputs)) {
    fail(ACLNN_ERR_PARAM_INVALID, "parameter ", parameter, " of ", executor->operator_name,
         " is not a tensor list");
  }
  const auto members = registry<aclTensorList>().get(list, "list");
  if (member >= members->items.size()) {
    fail(ACLNN_ERR_PARAM_INVALID, "relativeIndex is ", member, ", but the list has only ",
         members->items.size(), " tensors");
  }
  const auto moved = registry<aclTensor>().get(members->items[member], "that member of the list");
  moved->data = address;
  if (executor->generated) executor->generated->move(numbering, parameter, member, *moved);
}

void launch(const char* operator_name, void* workspace, uint64_t workspace_bytes,
            const aclOpExecutor* handle, aclrtStream stream_handle) {
  begin_operator_call();
  const auto executor = registry<aclOpExecutor>().get(handle, "executor");
  if (executor->generated) {
    fail(ACLNN_ERR_PARAM_INVALID, "the executor was planned for ", executor->operator_name);
  }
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
  {
    Lock lock = scheduler().lock();
    const auto stream = stream_for_launch(stream_handle);
    const bool finds_shapes = executor->plan->found_shapes != nullptr;
    if (finds_shapes) require_not_capturing(*stream, "waited for, as this operator's shapes need");
    if (needed > 0) {
      scheduler().submit(lock, stream, bind(*executor, workspace, stream->context->device));
    }
    if (finds_shapes) synchronize(lock, {stream});
  }
  if (executor->plan->found_shapes) set_found_shapes(*executor);
  // The thread that ran stage one may have ended: on a device its exit waits for the executor.
  const auto cache = executor->cache.lock();
  if (cache && !executor->repeatable && !executor->cache_hit && executor->plan->cacheable) {
    cache->insert(executor->cache_key, executor->plan->unkeyed);
  }
}

void discard_if_one_shot(const aclOpExecutor* handle) {
  const auto executor = registry<aclOpExecutor>().find(handle);
  if (executor && !executor->repeatable) registry<aclOpExecutor>().remove(handle, "executor");
}

}  // namespace emu
