// Launches of kernels.
#include <utility>

#include "launch/launch.h"
#include "memory/addresses.h"
#include "stream/capture.h"

namespace pg {
namespace {

// <<<>>> has no value. Its failure is left in the thread's last error, which reading clears.
int take_last_error() { return acl.aclrtGetLastError(ACL_RT_THREAD_LEVEL); }

// What a shipped launcher returns after its <<<>>>. Any other result means that it made none.
constexpr int kLaunched = -1;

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
      if (address) foreign_.emplace_back(address, mode);
      continue;
    }
    accesses_.back().is_opaque = !launcher.is_shipped;
    if (!launcher.is_shipped) accesses_.back().kernel = name();
    offsets_[accesses_.size() - 1] = pointer.offset;
  }
  if (slot && !has_slot) refuse("no argument is TILING; pass that as the pointer to the tiling");
}

void LauncherCall::add_hidden_accesses(const ContextGuard& guard, Context& context) {
  for (const auto& [address, mode] : foreign_) {
    Access& added = accesses_.emplace_back(foreign_access_at(guard, context, address, mode));
    added.is_opaque = added.is_implied = true;
    added.kernel = name();
  }
  if (launcher_.is_shipped || !exposed_blocks.load(std::memory_order_relaxed)) return;
  std::vector<uintptr_t> numbers(launcher_.size / sizeof(uintptr_t));
  std::memcpy(numbers.data(), bytes_, numbers.size() * sizeof(uintptr_t));
  for (size_t i = 0; i < launcher_.pointer_count; ++i) {
    numbers[launcher_.pointers[i].offset / sizeof(uintptr_t)] = 0;
  }
  add_reachable(context, name(), numbers, accesses_);
}

void LauncherCall::add_accesses_of(const LauncherCall& other) {
  for (Access access : other.accesses_) {
    if (access.mode == Mode::kScratch) continue;
    if (access.mode == Mode::kWrite) access.mode = Mode::kUnknown;
    access.is_implied = true;
    accesses_.push_back(std::move(access));
  }
}

void LauncherCall::refuse(const char* reason) const {
  throw Failure{ACL_ERROR_INVALID_PARAM, {}, {}, std::string(name()) + ": " + reason};
}

// Each look at the last error writes a line to the device's log. So if the launcher queues one task
// or none, a new task id stands for success, unless the new one might equal the old.
std::optional<Failure> LauncherCall::launch(const Stream& stream) {
  const uint32_t before = Stream::last_task();
  const bool is_in_doubt = !launcher_.launches_once || stream.may_give_out(before);
  if (is_in_doubt && take_last_error()) take_error_text();
  result_ = call();
  int code = launcher_.returns_status ? static_cast<int>(result_) : ACL_SUCCESS;
  if (!launcher_.is_shipped || code == kLaunched) {
    const bool is_queued = !is_in_doubt && Stream::last_task() != before;
    const int last = is_queued ? ACL_SUCCESS : take_last_error();
    if (last || launcher_.is_shipped) result_ = code = last;
  }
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
                    const pg_view** views, const pg_index_rule* rule, pg_handle stream_handle,
                    const char* label, uint64_t* result) {
  return guarded([&] {
    Context& context = Context::of(device);
    const auto stream = find_stream(context, stream_handle);
    LauncherCall call(*launcher, packed, views);
    const ContextGuard guard(context);
    call.add_hidden_accesses(guard, context);
    CheckedIndex index(guard, *stream, rule, views, call.accesses(), label);
    call.submit(guard, *stream, label, [] {});
    index.keep();
    if (result) *result = call.result();
  });
}

pg_status pg_launch_aside(const pg_launcher* launcher, int device, const char* packed,
                          const pg_view** views, pg_handle stream_handle, pg_handle side_handle,
                          const char* label) {
  return guarded([&] {
    Context& context = Context::of(device);
    const ContextGuard guard(context);
    const auto main = find_stream(context, stream_handle), side = find_stream(context, side_handle);
    LauncherCall call(*launcher, packed, views);
    call.add_hidden_accesses(guard, context);
    if (const auto capture = main->capture()) {
      capture->order(guard, *side, *main);
      call.submit(guard, *side, label, [] {});
      return insist([&] { capture->order(guard, *main, *side); });
    }
    side->wait_for(guard, main, UINT64_MAX);
    side->expect(guard, call.accesses(), kSubmissionsInLaunch);
    main->expect(guard, {}, kSubmissionsInLaunch);
    const uint64_t number = call.submit(guard, *side, label, [] {});
    insist([&] { main->wait_for(guard, side, number); });

    // As the main stream's own writes, they are marked by a fault of the work before them.
    std::vector<Access> writes;
    for (const Access& access : call.accesses()) {
      if (access.mode == Mode::kWrite) writes.push_back(access);
    }
    insist([&] { main->submit(guard, writes, nullptr, [&] { main->rely_on(side, number); }); });
  });
}
