// Flags between pipes, and meetings between blocks.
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

// Between blocks

void sync_all();
// The workspace of the form that meets in GM. A size of 0 is unknown.
struct SyncWorkspace {
  int32_t* start;
  uint64_t elements;
};
// Only the first `blocks` take part, or all if that is 0.
void sync_all(SyncWorkspace gm, SyncWorkspace ub, int32_t blocks);

}  // namespace pyacl::simd
