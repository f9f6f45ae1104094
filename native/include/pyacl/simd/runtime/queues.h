// Buffers and queues.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simd/types.h"

namespace pyacl::simd {

constexpr int kMaxQueueBuffers = 8;

struct Buffer {
  uint8_t* start = nullptr;
  uint32_t bytes = 0;
  int32_t id = -1;  // Numbers the buffers of queues.
};

struct Queue {
  Buffer first;
  uint8_t count = 0;
  uint8_t next = 0;      // Where the search for a free buffer starts.
  uint8_t held = 0;      // A bit for each buffer between AllocTensor and FreeTensor,
  uint8_t recycled = 0;  // and for each that has been freed before.
  uint8_t queued = 0;
  uint8_t oldest = 0;
  uint8_t order[kMaxQueueBuffers] = {};
};

// The pipe that fills a queue's buffers, and the one that empties them.
struct Flow {
  Pipe producer;
  Pipe consumer;
};

// UB at a fixed offset, for tensors that no TPipe manages.
Buffer buffer_at(uint64_t offset, uint64_t bytes, const char* api);

[[noreturn]] void fault_on_position(int position);

// The UB behind all that the TPipe has handed out. The high-level API takes its temporary space
// from there: `temporary_buffer` gives the first `bytes` of it, and faults if fewer are free.
size_t free_ub_bytes(const char* api);
Buffer temporary_buffer(size_t bytes, const char* api);
Buffer pop_stack_buffer();

int32_t& user_tag(int32_t id, const char* api);
void set_half_byte(Space space, void* start, uint64_t index, uint8_t value);

void open_pipe(void* pipe);
void reset_pipe();
void close_pipe(void* pipe);
void* current_pipe();
Buffer init_buffer(uint64_t bytes);
void init_queue(Queue& queue, Flow flow, int64_t count, uint64_t bytes);

Buffer allocate(Queue& queue, Flow flow);
bool enqueue(Queue& queue, Flow flow, int32_t id, int depth);
Buffer dequeue(Queue& queue, Flow flow);
void release(Queue& queue, Flow flow, int32_t id);

}  // namespace pyacl::simd
