// What a block remembers of the buffers that its TPipe and pools have laid out.
#pragma once

#include "pyacl/simd/runtime/queues.h"
#include "simd/state.h"

namespace pyacl::simd {

// The TPipe's buffers have the ids from 0 up, and those of pools from the top down.
struct Buffers {
  Slot slots[kMaxBuffers];
  int32_t tags[kMaxBuffers];
  uint64_t pooled_ids;
  // For each kind of queue, the ids of the buffers that hold one of its flags.
  uint64_t active_ids[kPipes][kPipes];
};

// Waits for the pipe that used the buffer last, if it has been freed since it was allocated.
void wait_until_emptied(Slot& slot);
void deactivate(uint64_t ids);

}  // namespace pyacl::simd
