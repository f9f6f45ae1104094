// Meetings through a workspace in GM. A device polls it. Here blocks wait for counters, so that a
// deadlock is found, and the workspace is only checked and kept as a device would leave it.
#include <algorithm>
#include <cstring>
#include <utility>

#include "simd/sync/signals.h"

namespace pyacl::simd {
namespace {

// Each block has 32 bytes of a workspace.
constexpr uint32_t kSlotElements = kBlockBytes / sizeof(int32_t);
constexpr uint32_t kGroupLineBytes = 512;
constexpr uint32_t kGroupWaitOffset = 64;

void require_slots(SyncWorkspace workspace, uint32_t blocks, bool has_extra, const char* api,
                   const char* name) {
  if (workspace.elements >= (blocks + has_extra) * kSlotElements) return;
  fault("%s: %s has %zu bytes, but needs 32 for each of the %u blocks%s", api, name,
        size_t{workspace.elements * sizeof(int32_t)}, blocks, has_extra ? ", and 32 more" : "");
}

// Each of these meetings waits for all pipes, and leaves garbage in the workspace in UB.
void start_meeting(SyncWorkspace ub, uint32_t slots, const char* api) {
  barrier(Pipe::kAll, api);
  const size_t bytes = slots * kBlockBytes;
  use_operand(Access::kWrite, Pipe::kMte2, ub.start, bytes, api, "ubWorkspace");
  std::memset(ub.start, kUbPoison, bytes);
  notify(&Observer::on_filled, ub.start, bytes, false);
  barrier(Pipe::kAll, api);
}

void use_gm_workspace(const void* start, size_t bytes, const char* api) {
  access(Space::kGm, Access::kRead, Pipe::kMte2, start, bytes, api);
  notify(&Observer::on_meeting_place, Range{start, bytes});
}

void store_in_slot(int32_t* slot, int32_t value, const char* api) {
  access(Space::kGm, Access::kWrite, Pipe::kMte3, slot, sizeof *slot, api);
  __atomic_store_n(slot, value, __ATOMIC_RELAXED);
  notify(&Observer::on_filled, slot, sizeof *slot, true);
}

void require_zero(SyncWorkspace gm, const int32_t* slot, const char* api) {
  if (const int32_t value = __atomic_load_n(slot, __ATOMIC_RELAXED)) {
    fault("%s: gmWorkspace[%td] is %d. Fill the workspace with zeros before each launch", api,
          slot - gm.start, value);
  }
}

// The flag of IBSet and IBWait holds one signal, so sets and waits take turns.
class BlockFlag {
 public:
  BlockFlag(SyncWorkspace gm, SyncWorkspace ub, int32_t block, int32_t event, bool is_mixed,
            const char* api) {
    require_all_blocks_alive(api);
    const int64_t blocks = this_block().count / this_block().sub_blocks * (is_mixed ? 2 : 1);
    if (block < 0 || block >= std::max<int64_t>(blocks, this_block().count) || event < 0) {
      fault("%s: blockIdx is %d and eventID %d, but must be 0 to %ld, and at least 0", api, block,
            event, blocks - 1);
    }
    const uint64_t offset = (blocks * event + block) * kSlotElements;
    if (gm.elements && gm.elements < offset + kSlotElements) {
      fault("%s: gmWorkspace has %lu bytes, but blockIdx %d with eventID %d needs %lu", api,
            gm.elements * sizeof(int32_t), block, event, offset * sizeof(int32_t) + kBlockBytes);
    }
    require_slots(ub, 1, false, api, "ubWorkspace");
    start_meeting(ub, 1, api);
    slot = gm.start + offset;
    use_gm_workspace(slot, kBlockBytes, api);
  }

  enum Count { kSetsBegun = 1 << 20, kSets, kWaitsBegun, kWaits };
  SharedCounter counter(Count which) const { return {slot, which}; }

  int32_t* slot;
};

// Counters beside those of other meetings in the same workspace.
SharedCounter turns_taken(SyncWorkspace gm, uint32_t block) { return {gm.start, 1 << 21 | block}; }
SharedCounter turns_prepared(SyncWorkspace gm) { return {gm.start, 1 << 22 | this_block().index}; }

void start_turn(SyncWorkspace gm, SyncWorkspace ub, const char* api) {
  require_all_blocks_alive(api);
  if (!turns_prepared(gm).value()) {
    fault("%s: call InitDetermineComputeWorkspace with this gmWorkspace first", api);
  }
  const uint32_t blocks = this_block().count;
  if (gm.elements) require_slots(gm, blocks, false, api, "gmWorkspace");
  require_slots(ub, blocks, true, api, "ubWorkspace");
  start_meeting(ub, blocks + 1, api);
  use_gm_workspace(gm.start, blocks * kBlockBytes, api);
}

// Counts a block of a group, in the workspace too.
void count_in_group(const Groups& groups, uint32_t offset, uint32_t size, uint32_t round,
                    const char* api) {
  auto* const head = reinterpret_cast<uint32_t*>(groups.workspace + offset);
  use_gm_workspace(groups.workspace, check_groups(groups), api);
  access(Space::kGm, Access::kAtomic, Pipe::kMte3, head, sizeof *head, api);
  if (__atomic_fetch_add(head, 1, __ATOMIC_RELAXED) >= (round + 1) * size) {
    fault(
        "%s: more than its group of %u have been counted. Fill groupWorkspace with zeros before "
        "each launch, and let only the group's blocks call it",
        api, size);
  }
  SharedCounter(head, 0).raise(round);
}

void require_member(uint32_t index, uint32_t size, const char* api) {
  require_all_blocks_alive(api);
  if (index >= size) fault("%s: the index is %u, but its group has %u blocks", api, index, size);
}

}  // namespace

void sync_all(SyncWorkspace gm, SyncWorkspace ub, int32_t used) {
  constexpr char api[] = "SyncAll";
  require_all_blocks_alive(api);
  const Block& block = this_block();
  if (used < 0 || uint32_t(used) > block.count) {
    fault("SyncAll: usedCores is %d, but must be 0 to the %u blocks of the launch", used,
          block.count);
  }
  const uint32_t blocks = used ? used : block.count;
  if (block.index >= blocks) {
    fault("SyncAll: usedCores is %d, so only the blocks below %d may call it", used, used);
  }
  if (gm.elements) require_slots(gm, block.count, false, api, "gmWorkspace");
  require_slots(ub, block.count, false, api, "ubWorkspace");
  start_meeting(ub, blocks, api);
  use_gm_workspace(gm.start, blocks * kBlockBytes, api);

  int32_t* const slot = gm.start + block.index * kSlotElements;
  const SharedCounter arrivals(gm.start, blocks);
  const uint32_t round = arrivals.value() / blocks;
  if (round == 0) require_zero(gm, slot, api);
  store_in_slot(slot, round + 1, api);
  arrivals.raise(round);
  arrivals.await(
      (round + 1) * blocks, round,
      "in SyncAll. Every block must call SyncAll equally often, so none may return early");
}

void set_block_flag(SyncWorkspace gm, SyncWorkspace ub, int32_t block, int32_t event,
                    bool is_mixed) {
  const BlockFlag flag(gm, ub, block, event, is_mixed, "IBSet");
  const uint32_t round = flag.counter(BlockFlag::kSetsBegun).take_ticket();
  flag.counter(BlockFlag::kWaits)
      .await(round, round - 1, "in IBSet, since no IBWait takes the flag's earlier set");
  if (round == 0) require_zero(gm, flag.slot, "IBSet");
  store_in_slot(flag.slot, 1, "IBSet");
  flag.counter(BlockFlag::kSets).raise(round);
}

void wait_block_flag(SyncWorkspace gm, SyncWorkspace ub, int32_t block, int32_t event,
                     bool is_mixed) {
  const BlockFlag flag(gm, ub, block, event, is_mixed, "IBWait");
  const uint32_t round = flag.counter(BlockFlag::kWaitsBegun).take_ticket();
  flag.counter(BlockFlag::kSets)
      .await(round + 1, round,
             "in IBWait. Each needs an IBSet of its own, with the same gmWorkspace, blockIdx and "
             "eventID");
  store_in_slot(flag.slot, 0, "IBWait");
  flag.counter(BlockFlag::kWaits).raise(round);
}

void prepare_turns(SyncWorkspace gm, SyncWorkspace ub) {
  constexpr char api[] = "InitDetermineComputeWorkspace";
  require_all_blocks_alive(api);
  turns_prepared(gm).take_ticket();
  start_turn(gm, ub, api);
  if (this_block().index != 0) return;
  const size_t bytes = this_block().count * kBlockBytes;
  access(Space::kGm, Access::kWrite, Pipe::kMte3, gm.start, bytes, api);
  std::memset(gm.start, 0, bytes);
  notify(&Observer::on_filled, gm.start, bytes, true);
}

void wait_for_turn(SyncWorkspace gm, SyncWorkspace ub) {
  start_turn(gm, ub, "WaitPreBlock");
  const Block& block = this_block();
  // The first block follows the last one's turn of the round before.
  const uint32_t target = turns_taken(gm, block.index).value() + (block.index > 0);
  turns_taken(gm, (block.index + block.count - 1) % block.count)
      .await(target, target - 1,
             "in WaitPreBlock. Every block must call it and NotifyNextBlock equally often");
}

void pass_turn(SyncWorkspace gm, SyncWorkspace ub) {
  start_turn(gm, ub, "NotifyNextBlock");
  const SharedCounter own = turns_taken(gm, this_block().index);
  own.raise(own.value());
}

uint64_t check_groups(const Groups& groups) {
  const uint32_t blocks = this_block().count, larger = std::max(groups.arriving, groups.waiting);
  if (!groups.arriving || !groups.waiting || larger > blocks) {
    fault("GroupBarrier: its groups have %u and %u blocks, but each must have 1 to the launch's %u",
          groups.arriving, groups.waiting, blocks);
  }
  // The rule is 512 bytes, but the emulator's allocations promise no more than this.
  if (reinterpret_cast<uintptr_t>(groups.workspace) % 64) {
    fault("GroupBarrier: groupWorkspace is %p, but must be aligned to 512 bytes",
          static_cast<void*>(groups.workspace));
  }
  return larger * kGroupLineBytes;
}

void arrive_in_group(Groups& groups, uint32_t index) {
  constexpr char api[] = "GroupBarrier::Arrive";
  require_member(index, groups.arriving, api);
  SharedCounter(groups.workspace + kGroupWaitOffset, 0)
      .await(groups.round * groups.waiting, groups.round - 1,
             "in GroupBarrier::Arrive, until the whole waiting group has called Wait for the last "
             "one");
  count_in_group(groups, 0, groups.arriving, groups.round++, api);
  groups.has_arrived = true;
}

void wait_in_group(Groups& groups, uint32_t index) {
  constexpr char api[] = "GroupBarrier::Wait";
  require_member(index, groups.waiting, api);
  // A block of both groups has counted the round as it arrived.
  if (!std::exchange(groups.has_arrived, false)) ++groups.round;
  SharedCounter(groups.workspace, 0)
      .await(groups.round * groups.arriving, groups.round - 1,
             "in GroupBarrier::Wait. Every block of the arriving group must call Arrive");
  count_in_group(groups, kGroupWaitOffset, groups.waiting, groups.round - 1, api);
}

}  // namespace pyacl::simd
