// Cooperative groups: how they are divided, and the votes of tiles that have several warps.
#include "pyacl/simt/groups.h"

#include <algorithm>

namespace pyacl::simt {
namespace {

using builtins::blockDim;
using builtins::threadIdx;

constexpr uint32_t kWarpLanes = builtins::warpSize;

// The last may be short.
Group tile_of(const Group& parent, uint32_t threads) {
  Group tile = parent;
  tile.meta_size = (parent.size + threads - 1) / threads;
  tile.meta_rank = parent.rank / threads;
  tile.rank = parent.rank % threads;
  const uint32_t first = parent.rank - tile.rank;
  tile.size = std::min(threads, parent.size - first);
  tile.lanes = lanes_of_ranks(parent.lanes, first % kWarpLanes, tile.size);
  return tile;
}

}  // namespace

uint32_t pack_lanes(uint32_t lanes, uint32_t group) {
  uint32_t packed = 0;
  for (uint32_t rank = 0; group; group &= group - 1, ++rank) {
    packed |= (lanes >> __builtin_ctz(group) & 1) << rank;
  }
  return packed;
}

uint32_t lanes_of_ranks(uint32_t group, uint32_t first, uint32_t count) {
  uint32_t lanes = 0;
  for (uint32_t rank = 0; group && rank < first + count; group &= group - 1, ++rank) {
    if (rank >= first) lanes |= group & -group;
  }
  return lanes;
}

Group block_group(const volatile void* tile_memory, uint32_t most_threads) {
  const uint32_t threads = simt_threads.count;
  if (!threads) fault("this_thread_block is for SIMT code");
  if (threads > most_threads) {
    fault("this_thread_block: the block has %u threads, so it needs block_tile_memory<%u> or more",
          threads, (threads + kWarpLanes - 1) / kWarpLanes * kWarpLanes);
  }
  if (tile_memory && space_of(tile_memory) == AddressSpace::kStack) {
    fault("this_thread_block: scratch is on the stack. Declare it __ubuf__, or put it in GM");
  }
  return {threads, index_in(blockDim, threadIdx), ~0u, 1, 0, tile_memory != nullptr};
}

Group fixed_tile(const Group& parent, uint32_t threads) {
  if (parent.size % threads) {
    fault("tiled_partition: Size is %u, but must divide the parent's %u threads", threads,
          parent.size);
  }
  if (threads > kWarpLanes && !parent.has_tile_memory) {
    fault("tiled_partition: Size is %u. Above 32, pass a block_tile_memory to this_thread_block",
          threads);
  }
  return tile_of(parent, threads);
}

Group tile_within_warp(const Group& parent, uint32_t threads) {
  if (threads < 1 || threads > kWarpLanes || (threads & (threads - 1))) {
    fault("tiled_partition: tilesz is %u; it must be 1, 2, 4, 8, 16 or 32", threads);
  }
  return tile_of(parent, threads);
}

uint64_t read_in_tile(uint32_t threads, uint64_t value, int rank, const char* file, int line) {
  const uint32_t own = uint32_t(rank) % threads;
  const uint64_t first = tile_exchange(threads, own, file, line)[0];
  if (first != own) {
    fault(
        "shfl: src_rank is %u, but %u in the tile's first thread. Above 32 threads, all must agree",
        own, uint32_t(first));
  }
  return tile_exchange(threads, value, file, line)[own];
}

uint32_t count_in_tile(uint32_t threads, bool predicate, const char* file, int line) {
  const uint64_t* votes = tile_exchange(threads, predicate, file, line);
  return std::count(votes, votes + threads, 1);
}

}  // namespace pyacl::simt
