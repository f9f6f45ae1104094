// The SIMD operations of the emulator library. The C++ and C APIs are typed fronts to these,
// which check the hardware's rules, announce every access, and fault in the name of `api`.
#pragma once

#include "pyacl/simd/instructions.h"

namespace pyacl::simd {

// Copies

enum class Route : uint8_t { kGmToUb, kUbToGm, kUbToUb };

struct Copy {
  const char* api;
  Route route;
  void* dst;
  const void* src;
  uint32_t element_bytes;
};

// A gap runs from the end of one burst to the start of the next.
struct Bursts {
  uint32_t count;
  uint32_t length;
  int64_t src_gap;
  int64_t dst_gap;
};

struct Padding {
  uint32_t left;  // In elements.
  uint32_t right;
  const void* value;  // Null for garbage.
};

// Tells observers of a size that is no multiple of 32 bytes.
void check_whole_blocks(const Copy& copy, uint64_t bytes);
// Rounds down to 32 bytes.
void copy_contiguous(const Copy& copy, uint64_t bytes);
// The length and both gaps are in units of 32 bytes.
void copy_blocks(const Copy& copy, const Bursts& bursts);
// The length and the gap in GM are in bytes, the gap in UB in units of 32 bytes.
void copy_bytes(const Copy& copy, const Bursts& bursts, const Padding& padding = {});

// Flags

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

// Buffers and queues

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

// Arithmetic

// `a` and `b` are null where the operation has no such operand.
struct Operation {
  const char* api;
  Op op;
  Type type;
  void* dst;
  const void* a;
  const void* b;
  const void* scalar;  // Stands for every element of `b`.
};

// Either the first `lanes` lanes of each repeat, or one bit for each.
struct LaneMask {
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  LaneMask(T count) : lanes(static_cast<uint64_t>(count)) {}
  LaneMask(const uint64_t* words) : bits(words) {}

  uint64_t lanes = 0;
  const uint64_t* bits = nullptr;
};

// In units of 32 bytes.
struct Strides {
  uint16_t block;
  uint16_t repeat;
};

struct Repeats {
  LaneMask mask;
  uint8_t times;
  Strides dst, a, b;
};

void compute(const Operation& operation, int64_t count);
void compute(const Operation& operation, const Repeats& repeats);
void cast(Type to, void* dst, Type from, const void* src, RoundMode mode, int64_t count);
void reduce(Op op, Type type, void* dst, const void* src, void* scratch, int64_t count,
            bool with_index);

// Registers, each of kVectorBytes

// One bit for each byte of a register. A lane reads the lowest of its bits.
struct MaskBits {
  uint64_t words[kVectorBytes / 64];

  bool operator[](uint32_t byte) const { return words[byte / 64] >> byte % 64 & 1; }
};

constexpr MaskBits kAllLanes{{~0ull, ~0ull, ~0ull, ~0ull}};

// Enables every `step`th of the first `lanes` lanes.
MaskBits make_mask(uint32_t lane_bytes, uint32_t lanes, uint32_t step = 1);
void load_register(void* dst, const void* src);
void store_register(void* dst, const void* src, uint32_t lane_bytes, const MaskBits& mask);
void compute(const Operation& operation, const MaskBits& mask);
void gather_lanes(void* dst, const void* table, uint32_t element_bytes, const void* index,
                  uint32_t index_bytes, const MaskBits& mask);
void gather_blocks(void* dst, const void* table, const uint32_t* offsets, const MaskBits& mask);
void permute_lanes(void* dst, const void* src, const void* index, uint32_t lane_bytes);
// Tell observers of a register that the headers have made or copied. Call only if kIsInstrumented.
void note_new_register(const void* lanes);
void note_register_copy(const void* dst, const void* src);

// Printing

void dump_tensor(Space space, Type type, const void* data, uint32_t label, uint32_t count);

}  // namespace pyacl::simd
