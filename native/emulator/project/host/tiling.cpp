#include <algorithm>
#include <list>
#include <unordered_map>

#include "device/handles.h"
#include "exe_graph/runtime/tiling_context.h"
#include "exe_graph/runtime/tiling_parse_context.h"
#include "project/host/host.h"
#include "project/host/messages.h"
#include "project/host/node.h"
#include "project/host/platform.h"
#include "register/tilingdata_base.h"

namespace emu::project {
namespace {

// On CANN the capacity is the size of the kernel's struct, which is not known before the tiling has
// chosen a kernel. This is more than any struct that fits in a launch's arguments.
constexpr size_t kLeastCapacity = 64 << 10;
constexpr size_t kMostCapacity = 64 << 20;

// Keeps the most recently used results.
class TilingCache {
 public:
  std::shared_ptr<const Tiling> find(const std::string& key) {
    const std::lock_guard lock(mutex_);
    const auto found = by_key_.find(key);
    if (found == by_key_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->tiling;
  }

  // The key must be new.
  void add(std::string key, std::shared_ptr<const Tiling> tiling) {
    const std::lock_guard lock(mutex_);
    entries_.push_front({std::move(key), std::move(tiling)});
    by_key_.emplace(entries_.front().key, entries_.begin());
    bytes_ += entries_.front().bytes();
    while (entries_.size() > kMostEntries || (bytes_ > kMostBytes && entries_.size() > 1)) {
      bytes_ -= entries_.back().bytes();
      by_key_.erase(entries_.back().key);
      entries_.pop_back();
    }
  }

 private:
  static constexpr size_t kMostEntries = 4096;
  static constexpr size_t kMostBytes = 32 << 20;

  struct Cached {
    std::string key;
    std::shared_ptr<const Tiling> tiling;

    size_t bytes() const { return key.size() + tiling->data.size(); }
  };

  std::mutex mutex_;
  std::list<Cached> entries_;
  std::unordered_map<std::string_view, std::list<Cached>::iterator> by_key_;
  size_t bytes_ = 0;
};

// Runs TilingParse, unless that has been done. Its context has no tensors.
void parse_once(const HostLibrary& library, HostOperator& op) {
  if (op.compile_info || !op.new_compile_info) return;
  const gert::RuntimeAttrs no_attributes({});
  const pyacl::op::Node node{op.definition.type.c_str(), {}, {}, &no_attributes};
  std::shared_ptr<void> info;
  const std::string name = "the TilingParse function of " + op.definition.type;
  run_host_code({kTilingFailed, name, library.handle, &op.chip}, [&]() -> uint32_t {
    info = op.new_compile_info();
    gert::TilingParseContext context(node, &op.platform, info.get());
    if (op.parse) return op.parse(&context);
    if (!op.parse_untyped) return ge::GRAPH_SUCCESS;
    return op.parse_untyped(reinterpret_cast<gert::KernelContext*>(&context));
  });
  op.compile_info = info;
}

// Our capacity is larger than CANN's, so a write past the struct does not reach the guard.
void refuse_stray_bytes(const HostLibrary& library, const std::string& name,
                        const gert::TilingData& data, std::string_view bytes) {
  size_t size = largest_size_of(data);
  if (size == 0) return;  // The kernel says so, if it reads any data.
  const auto first_stray = [&] { return bytes.find_first_not_of('\0', (size + 7) / 8 * 8); };
  if (first_stray() == bytes.npos) return;
  // A function may save a whole class, and pass on only its start.
  for (const auto& entry : library.tiling_classes) {
    size = std::max(size, entry.second()->GetDataSize());
  }
  if (first_stray() == bytes.npos) return;
  fail(kTilingFailed, name, " wrote byte ", first_stray(), " of the tiling data, whose size is ",
       data.GetDataSize(), " bytes. Check the indices of the struct's arrays, and SetDataSize");
}

Tiling run_tiling(const HostLibrary& library, const Call& call) {
  HostOperator& op = operator_of(library, call.type, call.chip);
  if (!op.tiling) {
    fail(kTilingFailed, call.type, " has no tiling function for ", op.chip.name,
         ". Give it one with AICore().SetTiling() or IMPL_OP_OPTILING");
  }
  const CallNode built(op, call, kTilingFailed);
  parse_once(library, op);
  op.platform = fe::PlatFormInfos(platform_for(op.chip));  // A function may have changed it.

  const size_t capacity =
      (std::clamp(op.tiling_capacity, kLeastCapacity, kMostCapacity) + 63) / 64 * 64;
  const GuardedMemory memory(capacity, 16 << 20);
  gert::TilingData data(capacity, memory.data());
  pyacl::op::TilingState state{&op.platform, op.compile_info.get(), &data};
  gert::TilingContext context(built.node(), state);

  const auto explain = [&](const void* address) {
    if (!memory.guard_holds(address)) return built.explain(address);
    return concat("it used byte ", static_cast<const char*>(address) - memory.data(),
                  " of the tiling data, whose capacity is ", capacity, " bytes");
  };
  const std::string name = "the tiling function of " + call.type;
  run_host_code({kTilingFailed, name, library.handle, &op.chip, explain},
                [&] { return op.tiling(&context); });

  if (data.GetDataSize() > capacity) {
    fail(kTilingFailed, name, " set the size of its data to ", data.GetDataSize(),
         " bytes, but the capacity is ", capacity);
  }
  refuse_stray_bytes(library, name, data, {memory.data(), capacity});
  const size_t* const sizes = state.workspaces;
  const size_t count = std::min(state.workspace_count, pyacl::op::kMostWorkspaces);
  for (size_t i = count; i < pyacl::op::kMostWorkspaces; ++i) {
    if (!sizes[i]) continue;
    fail(kTilingFailed, name, " set the size of workspace ", i, ", but its last call was ",
         "GetWorkspaceSizes(", count, "), so CANN would leave that one out");
  }
  return {state.key,
          state.blocks,
          state.dynamic_ub_bytes,
          state.schedule_mode,
          state.needs_atomic,
          {sizes, sizes + count},
          {memory.data(), data.GetDataSize()}};
}

}  // namespace

std::shared_ptr<const Tiling> tile(const HostLibrary& library, const Call& call) {
  Writer key;
  key(reinterpret_cast<uintptr_t>(library.handle));
  write_call(key, call);
  TilingCache& cache = immortal<TilingCache>();
  if (auto known = cache.find(key.bytes)) return known;

  const std::lock_guard lock(library.mutex);
  if (auto known = cache.find(key.bytes)) return known;  // From the thread that held the lock.
  const auto tiling = std::make_shared<const Tiling>(run_tiling(library, call));
  cache.add(std::move(key.bytes), tiling);
  return tiling;
}

}  // namespace emu::project
