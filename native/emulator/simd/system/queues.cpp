// The layout of UB, and queues of buffers in it.
#include "pyacl/simd/runtime/queues.h"

#include "pyacl/simd/runtime/sync.h"
#include "simd/state.h"

namespace pyacl::simd {
namespace {

constexpr int kMaxBuffers = 64;

Buffer lay_out(int count, uint64_t bytes) {
  Layout& layout = state().layout;
  if (layout.buffers + count > kMaxBuffers) {
    fault("InitBuffer: this makes %d buffers, but a kernel may have at most %d",
          layout.buffers + count, kMaxBuffers);
  }
  const size_t each = round_up_to_block(bytes);
  claim_ub(layout.bytes + each * count, "InitBuffer");
  const Buffer first{this_block().ub + layout.bytes, uint32_t(each), layout.buffers};
  for (int slot = 0; slot < count && is_observed(); ++slot) {
    notify(&Observer::on_tensor_buffer, first.start + slot * each, bytes, "a UB buffer");
  }
  layout.bytes += each * count;
  layout.buffers += count;
  return first;
}

Buffer buffer_of(const Queue& queue, int slot) {
  const Buffer& first = queue.first;
  return {first.start + size_t{first.bytes} * slot, first.bytes, first.id + slot};
}

int held_slot(const Queue& queue, int32_t id, const char* api) {
  const int slot = id - queue.first.id;
  if (slot < 0 || slot >= queue.count) {
    fault("%s: the tensor does not come from this queue's AllocTensor", api);
  }
  if (!(queue.held >> slot & 1)) fault("%s: the tensor has been freed already", api);
  return slot;
}

// Each buffer has its own two flags, numbered above those that kernels can name.
int filled_flag(int32_t id) { return kEventIds + 2 * id; }
int emptied_flag(int32_t id) { return filled_flag(id) + 1; }

}  // namespace

int32_t& user_tag(int32_t id, const char* api) {
  struct Tags {
    int32_t of[kMaxBuffers];
  };
  if (id < 0) fault("%s: only a tensor from a TQue or a TBuf has a tag", api);
  return per_block<Tags>().of[id];
}

void open_pipe(void* pipe) {
  State& current = state();
  if (current.pipe) {
    fault(
        "a second TPipe is constructed, but only one may be alive. Pass the first by pointer, or "
        "call its Destroy()");
  }
  current.pipe = pipe;
  current.layout = {};
}

void reset_pipe() {
  barrier(Pipe::kAll, "TPipe");
  state().layout = {};
}

void close_pipe(void* pipe) {
  if (state().pipe != pipe) return;
  reset_pipe();
  state().pipe = nullptr;
}

void* current_pipe() {
  if (!state().pipe) fault("GetTPipePtr: no TPipe is alive. Construct one first");
  return state().pipe;
}

Buffer init_buffer(uint64_t bytes) { return lay_out(1, bytes); }

void init_queue(Queue& queue, Flow flow, int64_t count, uint64_t bytes) {
  uint8_t& used = state().layout.queue_buffers(flow.producer, flow.consumer);
  if (count < 1 || count > kMaxQueueBuffers - used) {
    fault(
        "InitBuffer: %ld buffers are asked for, and %d more are at the same position. A queue "
        "needs at least 1, and a position has at most %d",
        count, used, kMaxQueueBuffers);
  }
  used += count;
  queue = {lay_out(int(count), bytes), uint8_t(count)};
}

Buffer allocate(Queue& queue, Flow flow) {
  for (int tried = 0; tried < queue.count; ++tried) {
    const int slot = queue.next;
    queue.next = slot + 1 == queue.count ? 0 : slot + 1;
    if (queue.held >> slot & 1) continue;
    queue.held |= 1 << slot;
    const Buffer buffer = buffer_of(queue, slot);
    if (queue.recycled >> slot & 1) {
      pipe_event(PipeEvent::kWait, flow.consumer, flow.producer, emptied_flag(buffer.id));
    }
    return buffer;
  }
  if (queue.count == 0) fault("AllocTensor: the queue has no buffers. Call InitBuffer first");
  fault(
      "AllocTensor: none of the queue's %d buffers is free, so a device would hang. Call "
      "FreeTensor first, or give InitBuffer more buffers",
      queue.count);
}

bool enqueue(Queue& queue, Flow flow, int32_t id, int depth) {
  const int slot = held_slot(queue, id, "EnQue");
  if (queue.queued >= depth || queue.queued == kMaxQueueBuffers) return false;
  queue.order[(queue.oldest + queue.queued++) % kMaxQueueBuffers] = slot;
  pipe_event(PipeEvent::kSet, flow.producer, flow.consumer, filled_flag(id));
  return true;
}

Buffer dequeue(Queue& queue, Flow flow) {
  if (queue.queued == 0) {
    fault(
        "DeQue: the queue is empty. Each DeQue needs an earlier EnQue, and an EnQue beyond the "
        "queue's depth is dropped");
  }
  const Buffer buffer = buffer_of(queue, queue.order[queue.oldest]);
  queue.oldest = (queue.oldest + 1) % kMaxQueueBuffers;
  --queue.queued;
  pipe_event(PipeEvent::kWait, flow.producer, flow.consumer, filled_flag(buffer.id));
  return buffer;
}

void release(Queue& queue, Flow flow, int32_t id) {
  const int slot = held_slot(queue, id, "FreeTensor");
  queue.held &= ~(1 << slot);
  queue.recycled |= 1 << slot;
  pipe_event(PipeEvent::kSet, flow.consumer, flow.producer, emptied_flag(id));
}

}  // namespace pyacl::simd
