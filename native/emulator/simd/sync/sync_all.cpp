// The meetings that the hardware arranges: SyncAll, and the flags between cores.
#include "simd/sync/signals.h"

namespace pyacl::simd {
namespace {

constexpr uint32_t kMostPendingFlags = 15;

struct CrossCoreFlag {
  int mode;
  uint32_t pending;    // Sets that the block has not waited for.
  uint32_t rounds[2];  // Its sets in each mode.
};

struct CrossCoreFlags {
  CrossCoreFlag of_id[kCrossCoreFlags];
};

// In mode 0 all vector cores meet, and in mode 1 those of one AI Core.
SharedCounter cross_core_arrivals(int mode, int id, uint32_t round) {
  static const char places[2][kCrossCoreFlags] = {};
  const Block& block = this_block();
  const uint32_t groups = mode ? block.count / block.sub_blocks : 1;
  return {&places[mode][id], round * groups + (mode ? block.index / block.sub_blocks : 0)};
}

CrossCoreFlag& cross_core_flag(int mode, int64_t id, const char* api) {
  if (mode > 1) {
    fault("%s: in mode %d a vector core meets a Cube core, but the emulator has no Cube unit", api,
          mode);
  }
  if (id < 0 || id >= kCrossCoreFlags)
    fault("%s: the flag id is %ld, but must be 0 to 15", api, id);
  return per_block<CrossCoreFlags>().of_id[id];
}

}  // namespace

void sync_all(bool includes_cube, Pipe trigger, Pipe waiting) {
  require_all_blocks_alive("SyncAll");
  const Block& block = this_block();
  if (includes_cube && !block.has_cube_core) {
    fault("SyncAll<false> waits for Cube cores, so a vector kernel would hang. Use SyncAll<true>");
  }
  if (trigger == Pipe::kAll) {
    barrier(Pipe::kAll, "SyncAll");
  } else {
    const Pipe held = waiting == Pipe::kAll ? Pipe::kScalar : waiting;
    pipe_event(PipeEvent::kRelease, trigger, trigger, kSyncAllToken);
    pipe_event(PipeEvent::kAcquire, held, held, kSyncAllToken);
  }
  // No meeting can end before the calling block arrives, so the quotient is its own count too.
  const SharedCounter arrivals(nullptr, 0);
  const uint32_t round = arrivals.value() / block.count;
  arrivals.raise(round);
  arrivals.await(
      (round + 1) * block.count, round,
      "in SyncAll. Every block must call SyncAll equally often, so none may return early");
}

void set_cross_core_flag(int mode, Pipe pipe, int64_t id, const char* api) {
  CrossCoreFlag& flag = cross_core_flag(mode, id, api);
  require_vector_core_pipe(pipe, api);
  if (pipe == Pipe::kScalar || pipe == Pipe::kAll) {
    fault("%s: the pipe is PIPE_%s, but must be PIPE_V, PIPE_MTE2 or PIPE_MTE3", api,
          emu::name_of(pipe));
  }
  if (mode == 0) require_all_blocks_alive(api);
  if (mode == 1 && !this_block().has_cube_core) {
    fault("%s: mode 1 needs a kernel of the type __mix__(1, 1) or __mix__(1, 2)", api);
  }
  if (flag.pending && flag.mode != mode) {
    fault("%s: flag %ld is set in mode %d before its set in mode %d has been waited for", api, id,
          mode, flag.mode);
  }
  if (flag.pending == kMostPendingFlags) {
    fault("%s: flag %ld is set 16 times without a wait, but its counter ends at 15", api, id);
  }
  flag.mode = mode;
  ++flag.pending;
  pipe_event(PipeEvent::kRelease, pipe, pipe, kFirstCrossCoreToken + id);
  cross_core_arrivals(mode, id, flag.rounds[mode]++).raise(0);
}

void wait_cross_core_flag(int mode, Pipe pipe, int64_t id, const char* api) {
  const Block& block = this_block();
  if (block.arch == 2201) pipe = Pipe::kScalar;
  CrossCoreFlag& flag = cross_core_flag(block.arch == 2201 ? 0 : mode, id, api);
  require_vector_core_pipe(pipe, api);
  if (pipe == Pipe::kAll) fault("%s: name one pipe, and not PIPE_ALL", api);
  if (!flag.pending) {
    fault(
        "%s waits for flag %ld, which this block has not set, so a device would hang unless a Cube "
        "core sets it. The emulator has no Cube unit. In modes 0 and 1 each core sets, then waits",
        api, id);
  }
  const uint32_t round = flag.rounds[flag.mode] - flag.pending--;
  cross_core_arrivals(flag.mode, id, round)
      .await(flag.mode ? block.sub_blocks : block.count, 0,
             "for a cross-core flag. Every core that takes part must set it equally often");
  pipe_event(PipeEvent::kAcquire, pipe, pipe, kFirstCrossCoreToken + id);
}

}  // namespace pyacl::simd
