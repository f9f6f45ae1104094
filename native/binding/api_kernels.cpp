// Launches of kernels.
#include <utility>

#include "launch.h"
#include "stream_order.h"

namespace pg {
namespace {

// The block that holds an address, or else one that ends there.
std::shared_ptr<Block> block_at(const void* address) {
  std::shared_ptr<Block> found;
  const std::lock_guard lock(books());
  for (const auto& [handle, object] : objects()) {
    const auto* block = dynamic_cast<const Block*>(object.get());
    if (!block || address < block->address()) continue;
    const void* end = block->address() + block->bytes();
    if (address < end) return std::static_pointer_cast<Block>(object);
    if (address == end) found = std::static_pointer_cast<Block>(object);
  }
  return found;
}

// A bare address stands for the elements from there to the end of its block.
std::optional<Access> access_at(const void* address, Mode mode) {
  auto block = block_at(address);
  if (!block) return std::nullopt;
  const int64_t bytes = block->bytes();
  const int64_t offset = static_cast<const std::byte*>(address) - block->address();
  const int item_size = block->item_size;
  // Counted in bytes, the whole block covers its elements whatever their size.
  if (!item_size) return Access{std::move(block), {0, offset < bytes ? bytes : 0, {}}, 1, mode};
  return Access{std::move(block), {offset / item_size, bytes / item_size, {}}, item_size, mode};
}

// <<<>>> has no value. Its failure is left in the thread's last error, which reading clears.
int take_last_error() { return acl.aclrtGetLastError(ACL_RT_THREAD_LEVEL); }

}  // namespace

LauncherCall::LauncherCall(const pg_launcher& launcher, const char* packed, const pg_view** views,
                           const Access* slot)
    : launcher_(launcher) {
  std::memcpy(bytes_, packed, launcher.size);
  bool has_slot = false;
  accesses_.reserve(launcher.pointer_count);
  for (size_t i = 0; i < launcher.pointer_count; ++i) {
    const pg_pointer& pointer = launcher.pointers[i];
    // A plain GM_ADDR may be an input or an output. As a write, it is marked by a fault and
    // cleared by the next launch, so that the same call can be made again.
    const Mode mode = pointer.is_const ? Mode::kRead : Mode::kWrite;
    void* address;
    std::memcpy(&address, bytes_ + pointer.offset, sizeof address);
    if (views[i]) {
      const bool is_slot = !views[i]->block;
      if (is_slot && !slot) refuse("TILING has a meaning only in TilingPipeline.submit");
      has_slot |= is_slot;
      accesses_.push_back(is_slot ? *slot : Access::of(*views[i], mode));
      set_pointer(pointer.offset, accesses_.back().address());
    } else if (auto access = address ? access_at(address, mode) : std::nullopt) {
      accesses_.push_back(std::move(*access));
    } else {
      has_foreign_memory_ |= address != nullptr;
      continue;
    }
    offsets_[accesses_.size() - 1] = pointer.offset;
  }
  if (slot && !has_slot) refuse("no argument is TILING; pass that as the pointer to the tiling");
}

void LauncherCall::refuse(const char* reason) const {
  throw Failure{ACL_ERROR_INVALID_PARAM, {}, {}, std::string(name()) + ": " + reason};
}

std::optional<Failure> LauncherCall::launch() {
  if (take_last_error()) take_error_text();
  result_ = call();
  int code = take_last_error();
  if (!code && launcher_.returns_status) code = static_cast<int>(result_);
  if (!code) return std::nullopt;
  // It may have queued some kernels before it failed, so the submission still counts.
  for (Access& access : accesses_) {
    if (access.mode == Mode::kWrite) access.mode = Mode::kUnknown;
  }
  return Failure{code, launcher_.name, take_error_text(), {}};
}

}  // namespace pg

using namespace pg;

pg_status pg_device_at(uintptr_t address, int* device) {
  return guarded([&] {
    const auto block = block_at(reinterpret_cast<const void*>(address));
    *device = block && !block->is_pinned() ? block->context().device() : -1;
  });
}

pg_status pg_launch(const pg_launcher* launcher, int device, const char* packed,
                    const pg_view** views, pg_handle stream_handle, const char* label,
                    uint64_t* result) {
  return guarded([&] {
    Context& context = Context::of(device);
    const auto stream = find_stream(context, stream_handle);
    LauncherCall call(*launcher, packed, views);
    call.submit(Bound(context), *stream, label, [] {});
    if (result) *result = call.result();
  });
}

pg_status pg_launch_for_default(const pg_launcher* launcher, int device, const char* packed,
                                const pg_view** views, pg_handle stream_handle, const char* label) {
  return guarded([&] {
    Context& context = Context::of(device);
    const Bound bound(context);
    const auto side = find_stream(context, stream_handle), main = context.default_stream();
    LauncherCall call(*launcher, packed, views);
    side->expect(bound, call.accesses(), kSubmissionsInLaunch);
    main->expect(bound, {}, kSubmissionsInLaunch);

    Milestone milestone(bound, context);
    milestone.record(bound, main);
    milestone.hold_up(bound, *side);
    const uint64_t number = call.submit(bound, *side, label, [] {});
    insist([&] { milestone.record(bound, side); });
    insist([&] { milestone.hold_up(bound, *main); });

    // As the default stream's own writes, they are marked by a fault of the work before them.
    std::vector<Access> writes;
    for (const Access& access : call.accesses()) {
      if (access.mode == Mode::kWrite) writes.push_back(access);
    }
    insist([&] { main->submit(bound, writes, nullptr, [&] { main->rely_on(side, number); }); });
  });
}
