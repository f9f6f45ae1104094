#include "api/tensors.h"

#include "stream/faults.h"

namespace pg {
namespace {

// As if torch had queued work on the views. It takes no room on the device, but for any waits.
void note_use_by_torch(const ContextGuard& guard, Stream& stream,
                       const std::vector<const pg_view*>& views) {
  std::vector<Access> accesses;
  accesses.reserve(views.size());
  for (const pg_view* view : views) {
    accesses.push_back(Access::of(*view, Mode::kUnknown));
    accesses.back().is_implied = true;
  }
  stream.submit(guard, accesses, nullptr, [] {});
  const std::lock_guard lock(state_mutex());
  for (const Access& access : accesses) access.block->awaited_on = &stream;
}

Context& context_of(const std::vector<const pg_view*>& views) {
  return find<Block>(views.front()->block)->context();
}

}  // namespace

pg_status borrow_tensor(int device, void* base, size_t bytes, const Storage& storage,
                        pg_handle& block) noexcept {
  return guarded([&] {
    // Slices share their storage's entry in the address map, which would else grow with each.
    std::unique_lock lock(state_mutex());
    const auto whole =
        storage.bytes > bytes
            ? Extent::of(Region::of(static_cast<std::byte*>(storage.start), storage.bytes),
                         Extent::kOther)
            : nullptr;
    lock.unlock();
    const auto give_back = [release = storage.release, object = storage.object] {
      release(object);
    };
    const auto borrowed = Block::borrow(Context::of(device), base, bytes, give_back);
    borrowed->torch_storage = storage.object;
    block = publish(borrowed);
  });
}

pg_status begin_tensor_use(pg_handle handle, const std::vector<const pg_view*>& views) noexcept {
  return guarded([&] {
    Context& context = context_of(views);
    const auto stream = find_stream(context, handle);
    const ContextGuard guard(context);
    // A program may wait only through torch, which knows nothing of our index checks.
    std::unique_lock lock(state_mutex());
    const bool has_faults = !stream->outcome.faults.empty();
    lock.unlock();
    if (has_faults) raise_faults(guard, *stream, stream->completed(), Raise::kNew);
    note_use_by_torch(guard, *stream, views);
  });
}

pg_status end_tensor_use(pg_handle handle, const std::vector<const pg_view*>& views) noexcept {
  return guarded([&] {
    Context& context = context_of(views);
    note_use_by_torch(ContextGuard(context), *find_stream(context, handle), views);
  });
}

bool is_awaited_by_torch(const std::vector<const pg_view*>& views) noexcept {
  const std::lock_guard lock(state_mutex());
  return std::all_of(views.begin(), views.end(), [](const pg_view* view) {
    const auto entry = objects().find(view->block);
    return entry == objects().end() || static_cast<const Block&>(*entry->second).awaited_on;
  });
}

bool has_result(const pg_view& view) noexcept {
  const std::lock_guard lock(state_mutex());
  const auto entry = objects().find(view.block);
  return entry != objects().end() && static_cast<const Block&>(*entry->second).has_result;
}

int npu_format(void* function, void* tensor) noexcept {
  try {
    // An at::Tensor is just a pointer to its TensorImpl.
    return reinterpret_cast<int64_t (*)(void* const&)>(function)(tensor);
  } catch (const std::exception&) {
    return ACL_FORMAT_UNDEFINED;
  }
}

}  // namespace pg
