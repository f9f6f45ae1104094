// Buffers and queues.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simd/types.h"

namespace pyacl::simd {

constexpr int kMaxBuffers = 64;

struct Buffer {
  uint8_t* start = nullptr;
  uint32_t bytes = 0;
  int32_t id = -1;  // Numbers the buffers of queues.
};

// The pipe that fills a queue's buffers, and the one that empties them.
struct Flow {
  Pipe producer;
  Pipe consumer;
};

// A buffer and its state, kept by the TPipe or the pool that has laid it out.
struct Slot {
  Buffer buffer;
  bool is_held = false;    // Between AllocTensor and FreeTensor.
  bool is_queued = false;  // Only queues of depth 0 use this.
  bool was_freed = false;  // Then the next AllocTensor waits for `freed_in.consumer`.
  Flow freed_in{};
  // The event ids that its two flags hold on a device, as bits. 0 while a flag is not set.
  uint8_t filled_id = 0;
  uint8_t emptied_id = 0;
};

struct Queue {
  Slot* slots = nullptr;
  uint8_t count = 0;
  uint8_t next = 0;  // Where the search for a free buffer starts.
  uint8_t queued = 0;
  uint8_t oldest = 0;
  uint8_t order[kMaxBuffers] = {};
};

// A part of UB that is laid out anew after each Reset. Its addresses are offsets.
struct Pool {
  Slot* slots;
  uint32_t capacity;
  uint32_t used = 0;
  uint32_t start = 0;
  uint32_t bytes = 0;
  uint32_t next = 0;
  uint64_t ids = 0;  // A bit for the id of each of its buffers.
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

// A TPipe may take the place of another that has no buffers.
void use_pipe(void* pipe);
void open_pipe(void* pipe);
void reset_pipe();
void close_pipe(void* pipe, bool waits_for_all);
void* current_pipe();

// These take from `parent`, or from the TPipe if that is null.
Slot* lay_out(Pool* parent, int count, uint64_t bytes);
void init_pool(Pool* parent, Pool& pool, uint64_t bytes);

// The TPipe's next buffer, at an address of the kernel's choice.
Slot* place_buffer(uint64_t offset, uint64_t bytes);
void place_buffer(Pool& pool, Slot* slot, uint64_t offset, uint64_t bytes);
void share_pool(Pool& pool, uint64_t bytes, const Pool& shared);
void reset_pool(Pool& pool);

// A TQueConfig may promise the count and the size. 0 promises nothing.
void require_config(uint32_t count, uint32_t bytes, uint32_t promised_count,
                    uint32_t promised_bytes);
void init_queue(Queue& queue, Slot* slots, int count);
Buffer allocate(Queue& queue, Flow flow);
bool enqueue(Queue& queue, Flow flow, int32_t id, int depth);
Buffer dequeue(Queue& queue, Flow flow);
void dequeue_in_place(Queue& queue, Flow flow, int32_t id);
void release(Queue& queue, Flow flow, int32_t id);
bool has_idle_buffer(const Queue& queue);
void free_events(Queue& queue);

// Makes `to` wait for all that `from` has been given.
void order_pipes(Pipe from, Pipe to, const char* api);

}  // namespace pyacl::simd
