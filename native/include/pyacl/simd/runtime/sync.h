// Flags and mutexes between pipes, meetings between blocks, and the data cache.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simd/types.h"

namespace pyacl::simd {

void set_flag(Pipe from, Pipe to, int id, const char* api);
void wait_flag(Pipe from, Pipe to, int id, const char* api);
void barrier(Pipe pipe, const char* api);
// The lowest id that is not reserved.
int free_event_id(Pipe from, Pipe to, bool reserve, const char* api);
void release_event_id(Pipe from, Pipe to, int id);
// What follows on the other pipes, but for the scalar one, waits for MTE2 or MTE3.
void wait_for_copies(Pipe pipe, int id, const char* api);

void lock_mutex(Pipe pipe, uint32_t id, bool blocks, const char* api);
void unlock_mutex(Pipe pipe, uint32_t id, bool blocks, const char* api);
uint8_t allocate_mutex();
void release_mutex(uint32_t id);

// The data cache

// For the line of an address, or for all if it is null.
void flush_cache(const volatile void* address);
void wait_for_memory(bool includes_ub);

// Between blocks

// The `trigger` pipe's earlier work is over before the later work of each block's `waiting` pipe.
void sync_all(bool includes_cube = false, Pipe trigger = Pipe::kAll, Pipe waiting = Pipe::kAll);

// A workspace of the meetings in GM. A size of 0 is unknown.
struct SyncWorkspace {
  int32_t* start;
  uint64_t elements;
};
// Only the first `blocks` take part, or all if that is 0.
void sync_all(SyncWorkspace gm, SyncWorkspace ub, int32_t blocks);

void set_block_flag(SyncWorkspace gm, SyncWorkspace ub, int32_t block, int32_t event,
                    bool is_mixed);
void wait_block_flag(SyncWorkspace gm, SyncWorkspace ub, int32_t block, int32_t event,
                     bool is_mixed);

// Blocks take turns in the order of their indices.
void prepare_turns(SyncWorkspace gm, SyncWorkspace ub);
void wait_for_turn(SyncWorkspace gm, SyncWorkspace ub);
void pass_turn(SyncWorkspace gm, SyncWorkspace ub);

// A wait takes the mode of its set. On dav-2201 it holds up all pipes.
void set_cross_core_flag(int mode, Pipe pipe, int64_t id, const char* api);
void wait_cross_core_flag(int mode, Pipe pipe, int64_t id, const char* api);

// One block's view of a GroupBarrier.
struct Groups {
  uint8_t* workspace;
  uint32_t arriving;
  uint32_t waiting;
  uint32_t round = 0;
  bool has_arrived = false;
};
// Checks the groups, and returns the size of their workspace.
uint64_t check_groups(const Groups& groups);
void arrive_in_group(Groups& groups, uint32_t index);
void wait_in_group(Groups& groups, uint32_t index);

// Faults unless the launch has so many cores of each kind for each of its blocks.
void require_kernel_type(int cube_cores, int vector_cores);

}  // namespace pyacl::simd
