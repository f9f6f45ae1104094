// Tiling pipelines: a tiling kernel fills a slot, and a core kernel on another stream reads it.
#include "launch/host_tiling.h"
#include "launch/latest_tiling.h"
#include "observe/checker.h"

using namespace pg;

namespace {

constexpr size_t kLeastSlotBytes = 512;
// Kernels may fetch a tiling in whole blocks of 32 bytes, or whole cache lines.
constexpr size_t kSlotGrain = 64;

// The arguments of one of the two kernels, as pg_launch takes them.
struct PackedCall {
  const pg_launcher* launcher;
  const char* packed;
  const pg_view** views;
  const char* label;
};

struct Labelled {
  LauncherCall& call;
  const char* label;
};

class Pipeline final : public Object {
 public:
  Pipeline(std::shared_ptr<Stream> aicpu, size_t depth, bool on_host)
      : context(aicpu->context()), user_(context), aicpu_(std::move(aicpu)), on_host_(on_host) {
    while (slots_.size() < depth) slots_.push_back(allocate_slot(kLeastSlotBytes));
  }

  bool needs_safe_point() const override { return true; }

  void launch(const std::shared_ptr<Stream>& core, size_t bytes, bool has_pointers, int tag,
              const PackedCall& tiler_call, const PackedCall& kernel_call) {
    const ContextGuard guard(context);
    const auto lock = take_turn();
    tag_ = tag;
    auto capture = core->capture();
    if (!capture && !on_host_) capture = aicpu_->capture();
    // A graph may run at any time, so each of its launches has a slot of its own.
    std::shared_ptr<Block> own_slot;
    const Access slot = fitted(capture ? own_slot : slots_[next_], bytes);
    LauncherCall tiler(*tiler_call.launcher, tiler_call.packed, tiler_call.views, &slot);
    LauncherCall kernel(*kernel_call.launcher, kernel_call.packed, kernel_call.views, &slot);
    if (!on_host_) tiler.add_hidden_accesses(guard, context);
    kernel.add_hidden_accesses(guard, context);
    if (has_pointers) kernel.add_accesses_of(tiler);
    if (capture) {
      return record(guard, *capture, *core, slot, bytes, {tiler, tiler_call.label},
                    {kernel, kernel_call.label});
    }

    // The slot is among the accesses, so this also waits for its last reader. The tiler's waits
    // come first, or a record on the core stream would lie behind the kernel's waits.
    aicpu_->expect(guard, on_host_ ? std::vector<Access>{} : tiler.accesses(),
                   kSubmissionsInLaunch);
    core->expect(guard, kernel.accesses(), kSubmissionsInLaunch, kAlwaysOrdered);

    const uint64_t tiled = on_host_ ? tile_here(guard, *core, slot, bytes, tiler, tiler_call.label)
                                    : tile_on_aicpu(guard, slot, tiler, tiler_call.label);
    latest_core_ = core;
    const auto rely_on_tiler = [&] {
      if (tiled) core->rely_on(aicpu_, tiled);
    };
    insist([&] { kernel.submit(guard, *core, kernel_call.label, rely_on_tiler, kAlwaysOrdered); });
    next_ = (next_ + 1) % slots_.size();
    if (!on_host_) insist([&] { core->mark(guard); });
  }

  // A core kernel that has no tiling, whose arrays are ordered all the same.
  void launch_alone(Stream& core, const PackedCall& call) {
    const ContextGuard guard(context);
    const auto lock = take_turn();
    LauncherCall kernel(*call.launcher, call.packed, call.views);
    if (!core.is_capturing()) latest_core_ = core.shared_from_this();
    kernel.submit(guard, core, call.label, [] {}, kAlwaysOrdered);
  }

  int read_latest(void* tiling, size_t bytes) {
    const ContextGuard guard(context);
    const auto lock = take_turn();
    require_wait_allowed("last_tiling()");
    if (!aicpu_->synchronize(guard, slice_end())) throw PG_PENDING;
    const auto [block, tag, launcher] = latest_.place();
    if (!block) return 0;
    if (launcher && !launcher->finish(guard, slice_end())) throw PG_PENDING;
    bytes = std::min(bytes, block->bytes());
    if (on_host_) {
      std::memcpy(tiling, block->address(), bytes);
    } else {
      PG_CHECK(aclrtMemcpy, tiling, bytes, block->address(), bytes, ACL_MEMCPY_DEVICE_TO_HOST);
    }
    return tag;
  }

  std::shared_ptr<Stream> latest_core() {
    const auto lock = take_turn();
    return latest_core_;
  }

  void finish() {
    const auto core = latest_core();
    if (!core || core->is_capturing() || !context.is_open() || context.is_dead()) return;
    require_no_ban_on_waits("closing a pipeline");
    const ContextGuard guard(context);
    if (core->finish(guard, slice_end())) return;
    if (!core->is_stalled() && !aicpu_->is_stalled()) throw PG_PENDING;
    // Closing a busy AI CPU stream says so itself.
    if (aicpu_->is_quiet(guard)) throw PG_ABANDONED;
  }

  Context& context;

 private:
  std::unique_lock<std::timed_mutex> take_turn() {
    auto lock = lock_by(mutex_, slice_end());
    if (!lock) throw PG_PENDING;
    return lock;
  }

  std::shared_ptr<Block> allocate_slot(size_t bytes) const {
    return context.device_pool.allocate(bytes, nullptr);
  }

  // Scratch memory takes no fault marks, and conflicts with every other use.
  Access fitted(std::shared_ptr<Block>& slot, size_t bytes) const {
    bytes = (bytes + kSlotGrain - 1) / kSlotGrain * kSlotGrain;
    if (!slot || slot->bytes() < bytes) slot = allocate_slot(bytes);
    return Access::of(slot, bytes, Mode::kScratch);
  }

  // Records one launch in a graph.
  void record(const ContextGuard& guard, Capture& capture, Stream& core, const Access& slot,
              size_t bytes, Labelled tiler, Labelled kernel) {
    if (on_host_) {
      tile_here(guard, core, slot, bytes, tiler.call, tiler.label);
    } else {
      if (aicpu_->capture().get() != &capture) capture.order(guard, *aicpu_, core);
      tile_on_aicpu(guard, slot, tiler.call, tiler.label);
      insist([&] { capture.order(guard, core, *aicpu_); });
    }
    insist([&] { kernel.call.submit(guard, core, kernel.label, [] {}, kAlwaysOrdered); });
  }

  // Returns the tiler's number on the AI CPU stream.
  uint64_t tile_on_aicpu(const ContextGuard& guard, const Access& slot, LauncherCall& tiler,
                         const char* label) {
    static const char* const zeroing = pg_intern("zeroing a tiling slot");
    aicpu_->submit(guard, {slot}, zeroing, [&] {
      PG_CHECK(aclrtMemsetAsync, slot.address(), slot.bytes(), 0, slot.bytes(), aicpu_->handle());
    });
    latest_.note(slot.block, tag_, *aicpu_);
    uint64_t number = 0;
    insist([&] { number = tiler.submit(guard, *aicpu_, label, [] {}); });
    return number;
  }

  // Only a failure takes a number on the AI CPU stream, which then reports it as its own.
  uint64_t tile_here(const ContextGuard& guard, Stream& core, const Access& slot, size_t bytes,
                     LauncherCall& tiler, const char* label) {
    static const char* const copying = pg_intern("a tiling's copy to the device");
    HostTiling tiling = tile_on_host(guard, tiler, slot, bytes);
    if (tiling.fault && core.is_capturing()) throw *tiling.fault;
    latest_.note(tiling.pinned, tag_, core);
    uint64_t number = 0;
    if (tiling.fault) {
      insist([&] {
        number = aicpu_->submit(guard, tiler.accesses(), label,
                                [&] { aicpu_->defer(std::move(*tiling.fault)); });
      });
    }
    const Access source = Access::of(tiling.pinned, slot.bytes(), Mode::kRead);
    insist([&] {
      core.submit(guard, {slot, source}, copying, [&] {
        PG_CHECK(aclrtMemcpyAsync, slot.address(), slot.bytes(), source.address(), slot.bytes(),
                 ACL_MEMCPY_HOST_TO_DEVICE, core.handle());
      });
    });
    return number;
  }

  ContextUser user_;
  const std::shared_ptr<Stream> aicpu_;
  const bool on_host_;
  std::timed_mutex mutex_;
  std::vector<std::shared_ptr<Block>> slots_;
  size_t next_ = 0;
  int tag_ = 0;  // Of the launch in progress.
  LatestTiling latest_;
  std::shared_ptr<Stream> latest_core_;
};

}  // namespace

pg_status pg_pipeline_create(int device, pg_handle aicpu_stream, size_t depth, bool on_host,
                             pg_handle* pipeline) {
  return guarded([&] {
    Context& context = Context::of(device);
    const auto aicpu = find_stream(context, aicpu_stream);
    *pipeline = publish(std::make_shared<Pipeline>(aicpu, depth, on_host));
  });
}

// With a null `tiler`, the kernel runs alone.
pg_status pg_pipeline_launch(pg_handle handle, pg_handle core_stream, size_t tiling_bytes,
                             bool tiling_has_pointers, int tag, const pg_launcher* tiler,
                             const char* tiler_packed, const pg_view** tiler_views,
                             const char* tiler_label, const pg_launcher* kernel, const char* packed,
                             const pg_view** views, const char* label) {
  return guarded([&] {
    const auto pipeline = find<Pipeline>(handle);
    const auto core = find_stream(pipeline->context, core_stream);
    const CheckerMode informed(PYACL_EMU_INFORMED);
    const PackedCall call{kernel, packed, views, label};
    if (!tiler) return pipeline->launch_alone(*core, call);
    pipeline->launch(core, tiling_bytes, tiling_has_pointers, tag,
                     {tiler, tiler_packed, tiler_views, tiler_label}, call);
  });
}

pg_status pg_pipeline_read(pg_handle handle, void* tiling, size_t bytes, int* tag) {
  return guarded([&] { *tag = find<Pipeline>(handle)->read_latest(tiling, bytes); });
}

pg_status pg_pipeline_wait(pg_handle handle, double seconds) {
  return guarded([&] {
    const auto core = find<Pipeline>(handle)->latest_core();
    if (!core || core->is_capturing()) return;
    require_no_ban_on_waits("waiting for a pipeline");
    if (!core->finish(ContextGuard(core->context()), slice_end(seconds), Raise::kAll))
      throw PG_PENDING;
  });
}

pg_status pg_pipeline_finish(pg_handle handle) {
  return guarded([&] { find<Pipeline>(handle)->finish(); });
}
