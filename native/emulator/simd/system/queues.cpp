// Queues of buffers in UB.
#include <utility>

#include "pyacl/simd/runtime/sync.h"
#include "simd/system/buffers.h"

namespace pyacl::simd {
namespace {

// Each buffer has its own two flags, numbered above those that kernels can name.
int filled_flag(int32_t id) { return kEventIds + 2 * id; }
int emptied_flag(int32_t id) { return filled_flag(id) + 1; }

uint64_t& active_ids(Flow flow) {
  return per_block<Buffers>().active_ids[int(flow.producer)][int(flow.consumer)];
}

// On dav-2201 a queue sets the flag with the lowest free id, which the kernel may be using too.
uint8_t take_event_id(Pipe from, Pipe to) {
  if (this_block().arch != 2201 || from == to) return 0;
  Layout& layout = state().layout;
  const int id = __builtin_ctz(~(layout.reserved_ids(from, to) | layout.queued_ids(from, to)));
  const uint8_t bit = 1 << id;
  if (state().flags(from, to) & bit) notify(&Observer::on_flag_shared_with_queue, from, to, id);
  layout.queued_ids(from, to) |= bit;
  return bit;
}

void return_event_id(Pipe from, Pipe to, uint8_t& bit) {
  state().layout.queued_ids(from, to) &= ~std::exchange(bit, 0);
}

// On dav-2201 a buffer keeps its flag even while it is free.
void activate(Flow flow, int32_t id) {
  uint64_t& ids = active_ids(flow);
  ids |= uint64_t{1} << id;
  if (__builtin_popcountll(ids) <= kEventIds) return;
  fault("AllocTensor: this is the 9th buffer in use, but a position has at most 8. %s",
        this_block().arch == 2201 ? "Call FreeAllEvent on the queues that are done"
                                  : "Call FreeTensor first");
}

Slot& held_slot(const Queue& queue, int32_t id, const char* api) {
  for (Slot* slot = queue.slots; slot != queue.slots + queue.count; ++slot) {
    if (slot->buffer.id != id) continue;
    if (!slot->is_held) fault("%s: the tensor has been freed already", api);
    return *slot;
  }
  fault("%s: the tensor does not come from this queue's AllocTensor", api);
}

}  // namespace

void wait_until_emptied(Slot& slot) {
  if (!slot.was_freed) return;
  slot.was_freed = false;
  return_event_id(slot.freed_in.consumer, slot.freed_in.producer, slot.emptied_id);
  pipe_event(PipeEvent::kWait, slot.freed_in.consumer, slot.freed_in.producer,
             emptied_flag(slot.buffer.id));
}

void deactivate(uint64_t ids) {
  for (auto& from : per_block<Buffers>().active_ids) {
    for (uint64_t& active : from) active &= ~ids;
  }
}

void require_config(uint32_t count, uint32_t bytes, uint32_t promised_count,
                    uint32_t promised_bytes) {
  if ((promised_count && count != promised_count) ||
      (promised_bytes && round_up_to_block(bytes) != round_up_to_block(promised_bytes))) {
    fault(
        "InitBuffer: num is %u and len is %u, but the queue's TQueConfig has a bufferNumber of %u "
        "and a bufferLen of %u. Make them agree",
        count, bytes, promised_count, promised_bytes);
  }
}

void init_queue(Queue& queue, Slot* slots, int count) {
  if (count < 1) fault("InitBuffer: num is %d, but a queue needs at least 1 buffer", count);
  queue = {slots, uint8_t(count)};
}

Buffer allocate(Queue& queue, Flow flow) {
  for (int tried = 0; tried < queue.count; ++tried) {
    Slot& slot = queue.slots[queue.next];
    queue.next = queue.next + 1 == queue.count ? 0 : queue.next + 1;
    if (slot.is_held) continue;
    if (slot.buffer.id < 0)
      fault("AllocTensor: a buffer has no memory. Call InitBufHandle for each");
    slot.is_held = true;
    activate(flow, slot.buffer.id);
    wait_until_emptied(slot);
    return slot.buffer;
  }
  if (queue.count == 0) fault("AllocTensor: the queue has no buffers. Call InitBuffer first");
  fault(
      "AllocTensor: none of the queue's %d buffers is free, so a device would hang. Call "
      "FreeTensor first, or give InitBuffer more buffers",
      queue.count);
}

bool enqueue(Queue& queue, Flow flow, int32_t id, int depth) {
  Slot& slot = held_slot(queue, id, "EnQue");
  if (depth == 0) {
    slot.is_queued = true;
  } else if (queue.queued < depth && queue.queued < kMaxBuffers) {
    queue.order[(queue.oldest + queue.queued++) % kMaxBuffers] = uint8_t(&slot - queue.slots);
    if (!slot.filled_id) slot.filled_id = take_event_id(flow.producer, flow.consumer);
  } else {
    return false;
  }
  pipe_event(PipeEvent::kSet, flow.producer, flow.consumer, filled_flag(id));
  return true;
}

Buffer dequeue(Queue& queue, Flow flow) {
  if (queue.queued == 0) {
    fault(
        "DeQue: the queue is empty. Each DeQue needs an earlier EnQue, and an EnQue beyond the "
        "queue's depth is dropped");
  }
  Slot& slot = queue.slots[queue.order[queue.oldest]];
  const Buffer buffer = slot.buffer;
  return_event_id(flow.producer, flow.consumer, slot.filled_id);
  queue.oldest = (queue.oldest + 1) % kMaxBuffers;
  --queue.queued;
  pipe_event(PipeEvent::kWait, flow.producer, flow.consumer, filled_flag(buffer.id));
  return buffer;
}

void dequeue_in_place(Queue& queue, Flow flow, int32_t id) {
  Slot& slot = held_slot(queue, id, "DeQue");
  if (!slot.is_queued) fault("DeQue: the tensor has had no EnQue, so a device would hang");
  slot.is_queued = false;
  pipe_event(PipeEvent::kWait, flow.producer, flow.consumer, filled_flag(id));
}

void release(Queue& queue, Flow flow, int32_t id) {
  Slot& slot = held_slot(queue, id, "FreeTensor");
  slot.is_held = false;
  slot.was_freed = true;
  slot.freed_in = flow;
  slot.emptied_id = take_event_id(flow.consumer, flow.producer);
  if (this_block().arch != 2201) active_ids(flow) &= ~(uint64_t{1} << id);
  pipe_event(PipeEvent::kSet, flow.consumer, flow.producer, emptied_flag(id));
}

bool has_idle_buffer(const Queue& queue) {
  for (int i = 0; i < queue.count; ++i) {
    if (!queue.slots[i].is_held) return true;
  }
  return false;
}

void free_events(Queue& queue) {
  for (Slot* slot = queue.slots; slot != queue.slots + queue.count; ++slot) {
    if (!slot->was_freed) continue;
    wait_until_emptied(*slot);
    deactivate(uint64_t{1} << slot->buffer.id);
  }
}

void order_pipes(Pipe from, Pipe to, const char* api) {
  const int id = free_event_id(from, to, false, api);
  set_flag(from, to, id, api);
  wait_flag(from, to, id, api);
}

}  // namespace pyacl::simd
