// Watches one block on its core. Nothing here faults: the emulator goes on as it would unchecked.
#pragma once

#include "aicore/core.h"
#include "check/counters.h"
#include "check/pipes.h"
#include "check/ub_map.h"

namespace emu::check {

using pyacl::Space;

class BlockCheck {
 public:
  // Call it on the core's own thread.
  explicit BlockCheck(Core& core);

  void enter(Kernel& kernel, pyacl::Block& block);
  // `wild_access` is the instruction that touched unmapped memory, if one did.
  // Returns whether the block has touched memory that is not its own.
  bool leave(bool completed, const void* wild_access, const std::string& reason);

  // Accesses

  bool cares_about(const void* address) const {
    if (gm_.holds(address, 1)) return true;
    if (footprint_.is_scratch(address)) return false;
    return style_ != pyacl::Style::kAicpu || pinned_.holds(address, 1) ||
           footprint_.reaches_registered_memory();
  }
  // `frame` is that of the callback which the instrumented build has called.
  void raw_access(Access kind, const void* address, size_t bytes, const void* frame);
  void raw_copy(void* dst, const void* src, size_t bytes, const void* frame);
  void api_access(Space space, Access kind, Pipe pipe, const volatile void* address, size_t bytes,
                  const char* api);
  void pipe_event(pyacl::PipeEvent event, Pipe from, Pipe to, int id);
  void note(pyacl::Note note, const void* address);

  // The layout of UB

  void add_buffer(const void* start, size_t bytes, const char* noun, const char* name = nullptr);
  // Raw pointers may enter it only once a tensor has given out its address.
  void add_tensor_buffer(const void* start, size_t bytes, const char* noun);
  void add_dynamic_area();
  // A later piece of the operand at `start` may lie wholly in another buffer.
  void require_one_buffer(Access kind, const char* api, const void* start, const void* piece,
                          size_t bytes);

  // Definedness, which operations pass on after they have announced their accesses

  void copied(const void* dst, const void* src, size_t bytes);
  void filled(const void* dst, size_t bytes, bool written);
  // Each element is written if those of its sources are. A source may be null.
  void computed(const void* dst, size_t dst_size, const void* a, const void* b, size_t src_size,
                size_t count);
  bool is_written(const void* address, size_t bytes);
  void get_marks(uint8_t* marks, const void* address, size_t bytes);
  void set_marks(const void* address, const uint8_t* marks, size_t bytes);
  // These three return the marks of a register's new contents.
  RegisterMarks::Bytes loaded(const void* src);
  RegisterMarks::Bytes gathered(const void* table, const void* indices, size_t lane_bytes,
                                size_t element_bytes, const MaskBits& mask);
  RegisterMarks::Bytes gathered_blocks(const void* table, const uint32_t* offsets,
                                       const MaskBits& mask);
  RegisterMarks registers;

  // The other rules

  void truncated_copy(const char* api, size_t bytes);
  void misaligned(const void* address, size_t alignment, const void* frame);
  void bad_gather_index(size_t lane, uint32_t index);
  // The running thread arrives at a barrier, as the first of its block or not.
  void at_barrier(const char* file, int line, bool is_first);
  void missed_barrier(uint32_t waiting);

 private:
  struct KnownCall {
    const void* return_address;
    const Line* line;
  };

  struct Barrier {
    Actor actor;
    uintptr_t path;  // Tells calls on one line apart, and those of one function.
  };

  Actor actor(const void* frame);
  const Line* user_line(const void* return_address);
  Pipe raw_pipe() const;
  size_t ub_offset(const volatile void* address) const {
    return number_of(address) - number_of(block_->ub);
  }
  // How many of the bytes lie in UB.
  size_t in_ub(const void* address, size_t bytes) const;
  void ub_access(const UbAccess& access, const void* address, size_t bytes);
  void report_ub_bounds(const UbAccess& access, size_t offset, size_t bytes,
                        const UbBuffer* tensor);
  void report_hazard(const UbAccess& access, const Hazard& hazard);
  void ub_load(const Actor& actor, const void* address, size_t bytes);
  std::string ub_bytes(size_t begin, size_t end, const UbBuffer* buffer = nullptr) const;

  const Ub& ub_;
  const pyacl::Range gm_, pinned_;
  const std::array<pyacl::Range, 3> scratch_;
  pyacl::Block* block_ = nullptr;
  pyacl::Style style_{};
  bool is_instrumented_ = false;
  Footprint footprint_;
  Pipes pipes_;
  UbMap map_;
  Counters counters_;

  uint64_t known_for_ = 0;  // The launch, since modules may come and go.
  std::array<KnownCall, 512> known_calls_{};
  // What the tensor API has just handed out: elements by reference, and views past their end.
  std::array<const volatile void*, 4> references_{};
  const void* empty_tensor_ = nullptr;
  const Line* empty_tensor_line_ = nullptr;
  Barrier barrier_{};
};

// Null unless the running block is being checked.
inline BlockCheck* watcher() {
  const pyacl::Block* block = pyacl::running_block;
  return block ? static_cast<BlockCheck*>(block->checker) : nullptr;
}

}  // namespace emu::check
