// SyncAll, where the blocks of a launch meet.
#include <cstring>

#include "aicore/core.h"
#include "pyacl/simd/runtime/sync.h"
#include "simd/state.h"

namespace pyacl::simd {
namespace {

constexpr char kSyncAll[] = "SyncAll";
// Each block has 32 bytes of a workspace.
constexpr uint32_t kSlotElements = kBlockBytes / sizeof(int32_t);

// A launch's meetings at one place. Each is over when `blocks` more have arrived.
class Meetings {
 public:
  Meetings(const void* place, uint32_t blocks) : blocks_(blocks) {
    emu::Core& core = emu::this_core();
    const emu::Core::Uninterrupted guard(core);
    arrivals_ = &core.kernel().block_scheduler().counter(place, blocks);
  }

  // No meeting can end before the calling block arrives, so this is its own count too.
  uint32_t completed() const { return __atomic_load_n(arrivals_, __ATOMIC_RELAXED) / blocks_; }

  void attend() const {
    const uint32_t earlier = __atomic_fetch_add(arrivals_, 1, __ATOMIC_ACQ_REL) / blocks_;
    wait_for({arrivals_, (earlier + 1) * blocks_,
              "in SyncAll. Every block must call SyncAll equally often, so none may return early"});
    notify(&Observer::on_blocks_met, blocks_);
  }

 private:
  uint32_t blocks_;
  uint32_t* arrivals_;
};

void prepare_to_meet() {
  if (!running_block || simt_threads.count) fault("SyncAll is for the scalar code of a kernel");
  const uint32_t cores = emu::this_core().kernel().block_scheduler().cores();
  if (this_block().count > cores) {
    fault(
        "SyncAll needs all %u blocks to run at once, but the chip has %u vector cores, so a device "
        "would hang. Launch at most %u blocks",
        this_block().count, cores, cores);
  }
  barrier(Pipe::kAll, kSyncAll);
}

void require_slots(uint64_t elements, const char* name) {
  const uint32_t blocks = this_block().count;
  if (elements >= blocks * kSlotElements) return;
  fault("SyncAll: %s has %zu bytes, but needs 32 for each of the %u blocks", name,
        size_t{elements * sizeof(int32_t)}, blocks);
}

}  // namespace

void sync_all() {
  prepare_to_meet();
  Meetings(nullptr, this_block().count).attend();
}

// A device polls the workspace. Here it only gets each block's count, as it would there.
void sync_all(SyncWorkspace gm, SyncWorkspace ub, int32_t used) {
  prepare_to_meet();
  const Block& block = this_block();
  if (used < 0 || uint32_t(used) > block.count) {
    fault("SyncAll: usedCores is %d, but must be 0 to the %u blocks of the launch", used,
          block.count);
  }
  const uint32_t blocks = used ? used : block.count;
  if (block.index >= blocks) {
    fault("SyncAll: usedCores is %d, so only the blocks below %d may call it", used, used);
  }
  if (gm.elements) require_slots(gm.elements, "gmWorkspace");
  require_slots(ub.elements, "ubWorkspace");

  const size_t bytes = blocks * kBlockBytes;
  int32_t* const slot = gm.start + block.index * kSlotElements;
  access(Space::kGm, Access::kRead, Pipe::kMte2, slot, kBlockBytes, kSyncAll);
  use_operand(Access::kWrite, Pipe::kMte2, ub.start, bytes, kSyncAll, "ubWorkspace");
  std::memset(ub.start, kUbPoison, bytes);
  notify(&Observer::on_filled, ub.start, bytes, false);

  const Meetings meetings(gm.start, blocks);
  if (meetings.completed() == 0 && *slot != 0) {
    fault("SyncAll: gmWorkspace[%u] is %d. Fill the workspace with zeros before each launch",
          block.index * kSlotElements, *slot);
  }
  access(Space::kGm, Access::kWrite, Pipe::kMte3, slot, sizeof *slot, kSyncAll);
  *slot = meetings.completed() + 1;
  meetings.attend();
  barrier(Pipe::kAll, kSyncAll);
}

}  // namespace pyacl::simd
