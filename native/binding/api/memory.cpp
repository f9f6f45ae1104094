// Allocation, host access and copies.
#include "memory/addresses.h"
#include "stream/capture.h"
#include "stream/faults.h"

using namespace pg;

namespace {

aclrtMemcpyKind direction(const Block& dst, const Block& src) {
  if (src.is_pinned()) return ACL_MEMCPY_HOST_TO_DEVICE;
  return dst.is_pinned() ? ACL_MEMCPY_DEVICE_TO_HOST : ACL_MEMCPY_DEVICE_TO_DEVICE;
}

const char* copy_name(aclrtMemcpyKind kind) {
  if (kind == ACL_MEMCPY_HOST_TO_DEVICE) return "a copy to the device";
  return kind == ACL_MEMCPY_DEVICE_TO_HOST ? "a copy to the host" : "a copy on the device";
}

void look_for_addresses(const Access& dst, const Access& pinned, const Stream& stream) {
  // A graph reads the memory anew at each launch.
  if (stream.is_capturing() && dst.outline.dtype == ACL_UINT64) dst.block->holds_addresses = true;
  std::unique_lock lock(state_mutex());
  const bool is_ready = pinned.block->obstacles(pinned.region, false).empty();
  lock.unlock();
  if (is_ready) note_upload(*dst.block, pinned.address(), pinned.bytes());
}

}  // namespace

pg_status pg_allocate(int device, size_t bytes, bool pinned, bool is_blank, pg_handle* block) {
  return guarded([&] {
    Context& context = Context::of(device);
    auto made = (pinned ? context.pinned_pool : context.device_pool).allocate(bytes, nullptr);
    if (is_blank) made->poison();
    *block = publish(std::move(made));
  });
}

pg_status pg_allocate_for(int device, size_t bytes, pg_handle stream, pg_handle* block) {
  return guarded([&] {
    Context& context = Context::of(device);
    *block = publish(context.device_pool.allocate(bytes, find_stream(context, stream).get()));
  });
}

pg_status pg_block_storage(pg_handle handle, void** storage) {
  return guarded([&] { *storage = find<Block>(handle)->torch_storage; });
}

pg_status pg_block_address(pg_handle handle, bool is_for_others, void** address) {
  return guarded([&] {
    const auto block = find<Block>(handle);
    if (is_for_others) block->expose();
    *address = block->address();
  });
}

pg_status pg_live_blocks(const pg_live_block** blocks, size_t* count) {
  thread_local std::vector<pg_live_block> list;
  return guarded([&] {
    list.clear();
    const std::lock_guard lock(state_mutex());
    for (const auto& [handle, object] : objects()) {
      const auto* block = dynamic_cast<const Block*>(object.get());
      if (!block) continue;
      list.push_back({handle, block->bytes(), block->context().device(), block->is_pinned()});
    }
    *blocks = list.data();
    *count = list.size();
  });
}

pg_status pg_memory_stats(int device, size_t* used, size_t* cached) {
  return guarded([&] {
    Pool& pool = Context::of(device).device_pool;
    pool.refresh();
    const Pool::Stats stats = pool.stats();
    *used = stats.used;
    *cached = stats.cached;
  });
}

pg_status pg_empty_cache(int device, bool wipes) {
  return guarded([&] {
    Context& context = Context::of(device);
    const ContextGuard guard(context);
    context.release_workspaces();
    context.device_pool.trim(guard, wipes);
    context.pinned_pool.trim(guard, wipes);
  });
}

pg_status pg_prepare_read(const pg_view* view) {
  return guarded([&] {
    const Access access = Access::of(*view, Mode::kRead);
    wait_for_users(access);
    if (is_observed()) observe_host_access(access);
    const std::lock_guard lock(state_mutex());
    access.require_unspoiled();
  });
}

pg_status pg_may_have_failed(const pg_view* view, bool* answer) {
  return guarded([&] {
    require_wait_allowed(kHostAccess);
    const Access access = Access::of(*view, Mode::kRead);
    std::unique_lock lock(state_mutex());
    const auto streams = access.block->obstacles(access.region, false);
    lock.unlock();
    *answer = false;
    for (const auto& stream : streams) {
      const ContextGuard guard(stream->context());
      const uint64_t last = stream->next_number() - 1;
      const auto has_completed = [&] { return stream->refresh(), stream->has_completed(last); };
      if (!poll_until(slice_end(), has_completed)) {
        stream->watch_for_faults();
        note_waiting_for({stream});
        throw PG_PENDING;
      }
      *answer |= has_unraised_faults(guard, *stream, last);
    }
  });
}

pg_status pg_prepare_write(const pg_view* view) {
  return guarded([&] {
    const Access access = Access::of(*view, Mode::kWrite);
    wait_for_users(access);
    if (is_observed()) observe_host_access(access);
  });
}

pg_status pg_finish_write(const pg_view* view) {
  return guarded([&] {
    const Access access = Access::of(*view, Mode::kWrite);
    const std::lock_guard lock(state_mutex());
    access.block->note_host_write(access.region);
  });
}

// The block has rows `pitch` apart. `other` has no gaps, and is the source unless it is the host's
// end of a download.
pg_status pg_copy_now(pg_handle handle, size_t offset, void* other, size_t width, size_t height,
                      size_t pitch, int kind_number) {
  return guarded([&] {
    const auto block = find<Block>(handle);
    const ContextGuard guard(block->context());
    const auto kind = static_cast<aclrtMemcpyKind>(kind_number);
    void *dst = block->address() + offset, *src = other;
    size_t dst_pitch = pitch, src_pitch = width;
    if (kind == ACL_MEMCPY_DEVICE_TO_HOST) {
      std::swap(dst, src);
      std::swap(dst_pitch, src_pitch);
    }
    if (kind == ACL_MEMCPY_HOST_TO_DEVICE) note_upload(*block, other, width * height);
    const HostSpan seen(copy_name(kind), *block, width * height);
    if (height == 1) {
      PG_CHECK(aclrtMemcpy, dst, width, src, width, kind);
    } else {
      PG_CHECK(aclrtMemcpy2d, dst, dst_pitch, src, src_pitch, width, height, kind);
    }
  });
}

pg_status pg_note_copy(pg_handle dst, pg_handle src) {
  return guarded([&] {
    if (find<Block>(src)->holds_addresses) find<Block>(dst)->holds_addresses = true;
  });
}

pg_status pg_zero_now(const pg_view* view) {
  return guarded([&] {
    require_wait_allowed("zeros() without stream=");
    const auto block = find<Block>(view->block);
    if (is_observed()) observe_host_access(Access::of(*view, Mode::kWrite));
    const ContextGuard guard(block->context());
    const HostSpan seen("zeros", *block, block->bytes());
    PG_CHECK(aclrtMemset, block->address(), block->bytes(), 0, block->bytes());
  });
}

pg_status pg_copy(pg_handle handle, const pg_view* dst_view, const pg_view* src_view,
                  const char* label) {
  return guarded([&] {
    const std::vector accesses{Access::of(*dst_view, Mode::kWrite),
                               Access::of(*src_view, Mode::kRead)};
    const Access &dst = accesses[0], &src = accesses[1];
    Context& context = (dst.block->is_pinned() ? src : dst).block->context();
    const auto stream = find_stream(context, handle);
    if (src.block->is_pinned() && exposed_blocks) look_for_addresses(dst, src, *stream);
    stream->submit(ContextGuard(context), accesses, label, [&] {
      if (dst.bytes() > src.bytes()) {
        const int64_t *rows = dst_view->dims, height = rows[0], width = rows[1], pitch = rows[2];
        return PG_CHECK(aclrtMemcpy2dAsync, dst.address(), pitch, src.address(), width, width,
                        height, ACL_MEMCPY_DEVICE_TO_HOST, stream->handle());
      }
      PG_CHECK(aclrtMemcpyAsync, dst.address(), dst.bytes(), src.address(), src.bytes(),
               direction(*dst.block, *src.block), stream->handle());
    });
  });
}

pg_status pg_zero(pg_handle handle, const pg_view* view, const char* label) {
  return guarded([&] {
    const Access dst = Access::of(*view, Mode::kWrite);
    const auto stream = find_stream(dst.block->context(), handle);
    stream->submit(ContextGuard(stream->context()), {dst}, label, [&] {
      PG_CHECK(aclrtMemsetAsync, dst.address(), dst.bytes(), 0, dst.bytes(), stream->handle());
    });
  });
}
