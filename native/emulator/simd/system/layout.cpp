// How a TPipe and its pools lay out UB.
#include "pyacl/simd/runtime/sync.h"
#include "simd/system/buffers.h"

namespace pyacl::simd {
namespace {

uint64_t ids_of_pipe() {
  const int count = state().layout.buffers;
  return count == kMaxBuffers ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

Slot new_slot(uint64_t offset, uint64_t bytes, int32_t id) {
  const size_t rounded = round_up_to_block(bytes);
  if (offset % kBlockBytes) {
    fault("InitBuffer: the address is %lu, but must be a multiple of 32", offset);
  }
  claim_ub(offset + rounded, "InitBuffer");
  notify(&Observer::on_tensor_buffer, this_block().ub + offset, bytes, "a UB buffer");
  return {{this_block().ub + offset, uint32_t(rounded), id}};
}

void require_room(const Pool& pool, uint64_t bytes, const char* api) {
  if (!pool.bytes) fault("%s: the TBufPool has no memory. Call InitBufPool first", api);
  const uint32_t left = pool.start + pool.bytes - pool.next;
  if (bytes > left) {
    fault("%s: %lu bytes are asked for, but the TBufPool has only %u of its %u left", api, bytes,
          left, pool.bytes);
  }
}

void release_ids(Pool& pool) {
  per_block<Buffers>().pooled_ids &= ~pool.ids;
  deactivate(pool.ids);
  if (pool.ids) state().layout.queued_ids = {};
  pool.ids = 0;
  pool.used = 0;
}

void move_pool(Pool& pool, size_t start, size_t bytes) {
  release_ids(pool);
  pool.start = pool.next = uint32_t(start);
  pool.bytes = uint32_t(bytes);
}

void forget_layout() {
  state().layout = {};
  per_block<Buffers>().pooled_ids = 0;
  deactivate(~uint64_t{0});
}

bool has_buffers() { return state().layout.bytes || state().layout.buffers; }

}  // namespace

void use_pipe(void* pipe) {
  if (state().pipe != pipe && state().pipe && has_buffers()) {
    fault(
        "a second TPipe is used while the first has buffers, but only one may be in use. Pass the "
        "first by pointer, or call its Destroy()");
  }
  state().pipe = pipe;
}

void open_pipe(void* pipe) {
  use_pipe(pipe);
  forget_layout();
}

void reset_pipe() {
  barrier(Pipe::kAll, "TPipe");
  forget_layout();
}

void close_pipe(void* pipe, bool waits_for_all) {
  if (state().pipe != pipe) return;
  if (waits_for_all) barrier(Pipe::kAll, "TPipe");
  Slot* slots = per_block<Buffers>().slots;
  for (int id = 0; id < state().layout.buffers; ++id) wait_until_emptied(slots[id]);
  forget_layout();
  state().pipe = nullptr;
}

void* current_pipe() {
  if (!state().pipe) fault("GetTPipePtr: no TPipe is alive. Construct one first");
  return state().pipe;
}

Slot* place_buffer(uint64_t offset, uint64_t bytes) {
  Buffers& buffers = per_block<Buffers>();
  const int id = state().layout.buffers++;
  if (id == kMaxBuffers || buffers.pooled_ids >> id & 1) {
    fault("InitBuffer: this makes %d buffers, but a kernel may have at most %d", kMaxBuffers + 1,
          kMaxBuffers);
  }
  buffers.slots[id] = new_slot(offset, bytes, id);
  return &buffers.slots[id];
}

void place_buffer(Pool& pool, Slot* slot, uint64_t offset, uint64_t bytes) {
  if (slot < pool.slots || slot >= pool.slots + pool.capacity) {
    fault("InitBuffer: this is buffer number %td of a TBufPool that has %u. Raise its bufIDSize",
          slot - pool.slots + 1, pool.capacity);
  }
  uint64_t& pooled = per_block<Buffers>().pooled_ids;
  const uint64_t free = ~(pooled | ids_of_pipe());
  if (!free) fault("InitBuffer: a kernel may have at most %d buffers at a time", kMaxBuffers);
  const int id = 63 - __builtin_clzll(free);
  pooled |= uint64_t{1} << id;
  pool.ids |= uint64_t{1} << id;
  *slot = new_slot(offset, bytes, id);
}

Slot* lay_out(Pool* parent, int count, uint64_t bytes) {
  const size_t each = round_up_to_block(bytes);
  if (parent) {
    require_room(*parent, each * count, "InitBuffer");
    Slot* first = parent->slots + parent->used;
    for (int i = 0; i < count; ++i, parent->next += uint32_t(each)) {
      place_buffer(*parent, parent->slots + parent->used++, parent->next, bytes);
    }
    return first;
  }
  Layout& layout = state().layout;
  claim_ub(layout.bytes + each * count, "InitBuffer");
  Slot* first = per_block<Buffers>().slots + layout.buffers;
  for (int i = 0; i < count; ++i, layout.bytes += each) place_buffer(layout.bytes, bytes);
  return first;
}

void init_pool(Pool* parent, Pool& pool, uint64_t bytes) {
  bytes = round_up_to_block(bytes);
  if (parent) {
    require_room(*parent, bytes, "InitBufPool");
    move_pool(pool, parent->next, bytes);
    parent->next += uint32_t(bytes);
  } else {
    Layout& layout = state().layout;
    claim_ub(layout.bytes + bytes, "InitBufPool");
    move_pool(pool, layout.bytes, bytes);
    layout.bytes += bytes;
  }
}

void share_pool(Pool& pool, uint64_t bytes, const Pool& shared) {
  if (bytes > shared.bytes) {
    fault("InitBufPool: len is %lu, but the pool that it shares has only %u bytes", bytes,
          shared.bytes);
  }
  move_pool(pool, shared.start, shared.bytes);
}

void reset_pool(Pool& pool) {
  if (pool.bytes) barrier(Pipe::kAll, "TBufPool");
  move_pool(pool, pool.start, pool.bytes);
}

int32_t& user_tag(int32_t id, const char* api) {
  if (id < 0) fault("%s: only a tensor from a TQue or a TBuf has a tag", api);
  return per_block<Buffers>().tags[id];
}

}  // namespace pyacl::simd
