// What cooperative groups are made of, and the library's side of them.
#pragma once

#include "pyacl/simt/runtime.h"
#include "pyacl/simt/warp.h"

namespace pyacl::simt {

// The bits of `lanes` that `group` has too, moved together.
[[gnu::const]] uint32_t pack_lanes(uint32_t lanes, uint32_t group);
// The lanes of `count` members of a group, from rank `first` on.
[[gnu::const]] uint32_t lanes_of_ranks(uint32_t group, uint32_t first, uint32_t count);

// A group, as one of its threads sees it.
struct Group {
  uint32_t size, rank;
  uint32_t lanes;  // Only if it lies within a warp.
  uint32_t meta_size = 1, meta_rank = 0;
  bool has_tile_memory = false;

  static Group of_lanes(uint32_t lanes) {
    return {uint32_t(__builtin_popcount(lanes)),
            uint32_t(__builtin_popcount(lanes & lanemask_lt())), lanes};
  }

  template <class T>
  T read(T var, uint32_t from_rank) const {
    return asc_shfl(var, __builtin_ctz(lanes_of_ranks(lanes, from_rank, 1)));
  }
  uint32_t ballot(int predicate) const { return pack_lanes(asc_ballot(predicate), lanes); }
};

// The whole block. Its tile memory may be null.
Group block_group(const volatile void* tile_memory, uint32_t most_threads);
// These fault unless the group can be divided so.
Group fixed_tile(const Group& parent, uint32_t threads);
Group tile_within_warp(const Group& parent, uint32_t threads);
// For a tile of several warps, all of whose threads must call these.
uint64_t read_in_tile(uint32_t threads, uint64_t value, int rank, const char* file, int line);
uint32_t count_in_tile(uint32_t threads, bool predicate, const char* file, int line);

}  // namespace pyacl::simt
