// Watches one block on its core. Nothing here faults: the emulator goes on as it would unchecked.
#pragma once

#include "aicore/core.h"
#include "check/block/counters.h"
#include "check/block/gm_hazards.h"
#include "check/block/locks.h"
#include "check/block/peeks.h"
#include "check/block/pipes.h"
#include "check/block/stack_use.h"
#include "check/block/threads.h"
#include "check/block/ub_map.h"
#include "check/user_lines.h"

namespace emu::check {

using pyacl::Space;

class BlockCheck final : public Observer {
 public:
  explicit BlockCheck(Core& core);

 private:
  void on_block_start(Kernel& kernel, pyacl::Block& block) override;
  void on_fault() override;
  void on_block_end(const BlockEnd& end) override;
  void on_instruction(Op op, pyacl::simd::Type, size_t) override {
    op_ = op;
    pipes_.mark_instruction();
  }
  void on_empty_instruction() override { empty_line_ = actor(__builtin_frame_address(0)).line; }

  void on_access(Space space, Access kind, Pipe pipe, const volatile void* address, size_t bytes,
                 const char* api) override;
  void on_operand_piece(Access kind, const char* api, const void* start, const void* piece,
                        size_t bytes) override;
  void on_raw_access(Access kind, const void* address, size_t bytes, const void* frame) override;
  void on_raw_copy(void* dst, const void* src, size_t bytes, const void* frame) override;
  void on_misaligned(const void* address, size_t alignment, const void* frame) override;
  void on_note(pyacl::Note note, const void* address) override;
  void on_bad_index(const char* array_type, int64_t index, const void* frame) override;
  void on_wrap(const char* what, const char* variable, int64_t value, int64_t wrapped) override;
  void on_argument(const char* what, const char* variable, int64_t value) override;
  void on_local_array(int64_t change) override;

  void on_pipe_event(pyacl::PipeEvent event, Pipe from, Pipe to, int id) override;
  void on_thread_barrier(const char* file, int line, bool is_first) override;
  void on_threads_start(uint32_t count) override {
    threads_.start_threads(count);
    stack_.clear();
  }
  void on_warp_meeting(uint32_t warp) override { threads_.meet(warp); }
  void on_tile_meeting(uint32_t first, uint32_t count) override {
    threads_.meet_tile(first, count);
  }
  void on_flag_shared_with_queue(Pipe from, Pipe to, int id) override;
  void on_signal_sent(const void* signal, uint32_t round) override { order_.send(signal, round); }
  void on_signal_received(const void* signal, uint32_t round) override {
    order_.receive(signal, round);
    hazards_.forget_copies();
  }
  void on_meeting_place(Range place) override { order_.add_meeting_place(place); }
  void on_cache_flushed(const void* address) override {
    order_.flush(address);
    hazards_.flush(address);
  }
  void on_cache_bypassed() override { bypasses_cache_ = true; }

  void on_ub_array(const void* start, size_t bytes, const char* name) override;
  // Raw pointers may enter it only once a tensor has given out its address.
  void on_tensor_buffer(const void* start, size_t bytes, const char* noun) override;
  void on_dynamic_ub() override;

  // These pass on which bytes have been written.
  void on_copied(const void* dst, const void* src, size_t bytes) override;
  void on_combined(const void* dst, const void* src, size_t bytes) override;
  void on_filled(const void* dst, size_t bytes, bool written) override;
  void on_computed(const void* dst, size_t dst_size, const void* a, const void* b, size_t src_size,
                   size_t count) override;
  void on_derived(Range dst, Range src, Range scratch) override;
  void on_also_derived(Range dst, Range src) override;
  void on_register_made(const void* lanes) override;
  void on_register_copied(const void* dst, const void* src) override;
  void on_result_copied(size_t at, const void* lanes, size_t offset, size_t bytes) override;
  void on_result_loaded(size_t at, const void* start, size_t offset, size_t bytes) override;
  void on_result_computed(size_t at, const void* lanes, size_t lane_bytes,
                          const MaskBits& mask) override;
  void on_result_derived(size_t at, size_t bytes, const void* lanes, size_t offset,
                         size_t source_bytes) override;
  void on_result_written(size_t at, RegisterWrite dst) override;
  void on_unmasked_load(bool is_first) override {
    unmasked_load_ = true, is_first_load_ = is_first;
  }
  void on_register_stored(const void* dst, const void* lanes, size_t offset, size_t bytes) override;

  void on_unset_mask() override;
  void on_truncated_copy(const char* api, size_t bytes) override;
  void on_bad_gather_index(const char* api, size_t lane, uint32_t index) override;
  void on_missed_barrier(uint32_t waiting) override;

  struct Barrier {
    Actor actor;
    uintptr_t path;  // Tells calls on one line apart, and those of one function.
  };

  struct Wrap {
    int64_t value, wrapped;
    Actor actor;
  };

  bool cares_about(const void* address) const {
    if (gm_.holds(address, 1)) return true;
    if (footprint_.is_scratch(address)) return false;
    return style_ != pyacl::Style::kAicpu || pinned_.holds(address, 1) ||
           footprint_.reaches_registered_memory();
  }
  [[gnu::noinline]] void raw_access(Access kind, const void* address, size_t bytes,
                                    const void* frame);
  void gm_access(Access kind, Pipe pipe, const void* address, size_t bytes, const char* api,
                 Actor who);
  [[gnu::noinline]] void stack_store(const void* address, size_t bytes, const void* frame);
  void check_stack(size_t bytes, const void* frame);
  void report_wrap(const char* what, const Wrap& wrap, const Actor& user);
  void gm_read(const void* address, size_t bytes, Pipe pipe, Actor& who);
  void thread_access(Access kind, const void* address, size_t bytes, const Actor& who);
  void scalar_access(Access kind, const void* address, size_t bytes, const Actor& who,
                     const char* api = nullptr);
  void add_buffer(const void* start, size_t bytes, const char* noun, const char* name = nullptr);
  void mark(const void* dst, size_t bytes, bool written);
  const Line* short_write(size_t offset) const;
  void pass_blame_on(size_t offset, size_t bytes);
  bool is_written(const void* address, size_t bytes);
  void get_marks(uint8_t* marks, const void* address, size_t bytes);
  void set_marks(const void* address, const uint8_t* marks, size_t bytes);
  Actor actor(const void* frame);
  // "a.asc:7, called from a.asc:20", for the running code. Empty unless it starts with `line`.
  std::string call_chain(const Line* line);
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

  Ub& ub_;
  const pyacl::Range gm_, pinned_;
  const std::array<pyacl::Range, 3> scratch_;
  pyacl::Block* block_ = nullptr;
  pyacl::Style style_{};
  bool is_instrumented_ = false;
  Footprint footprint_;
  BlockOrder order_{footprint_};
  bool bypasses_cache_ = false;
  const void* latest_load_ = nullptr;    // From GM.
  const void* latest_source_ = nullptr;  // What MTE3 has just read in UB.
  Pipes pipes_;
  GmHazards hazards_{footprint_, pipes_};
  Peeks peeks_;
  Locks locks_;
  ThreadRaces threads_{footprint_, peeks_.pairs};
  UbMap map_;
  StackUse stack_;
  RegisterMarks registers_;
  bool unmasked_load_ = false, is_first_load_ = false;
  Counters counters_;
  std::map<std::string, Wrap, std::less<>> wraps_;  // The latest of each variable.

  uint64_t known_for_ = 0;  // The launch.
  UserLines user_lines_;
  // What the tensor API has just handed out: elements by reference, and views past their end.
  std::array<const volatile void*, 4> references_{};
  const void* empty_tensor_ = nullptr;
  const Line* empty_tensor_line_ = nullptr;
  Barrier barrier_{};
  Op op_{};
  const Line* latest_line_ = nullptr;
  const Line* empty_line_ = nullptr;  // Of the latest instruction with a count of 0.
  std::string fault_lines_;
};

}  // namespace emu::check
