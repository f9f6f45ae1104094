// The interface for whatever watches kernels run. abi/plugins.cpp lists the plugins.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pyacl/builtins.h"
#include "pyacl/simd/operands.h"

namespace emu {

class Core;
class Kernel;

struct BlockEnd {
  bool completed;
  const void* wild_access;  // The instruction that touched unmapped memory, if one did.
  std::string reason;       // Why it did not complete. Empty if it was interrupted.
  std::string* lines;       // An observer that knows where that was says so here.
};

// A register that is about to be written. It may be a source too, and still has its old contents.
struct RegisterWrite {
  const void* lanes;
  const void* contents;
};

// Hears what the blocks on one core do, on that core's thread, one block after another. It must not
// fault or change a result. During a block, hold a Core::Uninterrupted to allocate or to lock.
class Observer {
 public:
  using Access = pyacl::Access;
  using Pipe = pyacl::Pipe;
  using Range = pyacl::Range;
  using Op = pyacl::simd::Op;
  using MaskBits = pyacl::simd::MaskBits;

  virtual ~Observer() = default;

  virtual void on_block_start(Kernel&, pyacl::Block&) {}
  // The running code is about to end its block or thread, and its frames are still there.
  virtual void on_fault() {}
  virtual void on_block_end(const BlockEnd&) {}

  // One with a count of 0, which does nothing.
  virtual void on_empty_instruction() {}
  // The next instruction has so many repeats.
  virtual void on_repeats(size_t) {}
  // A row of the instruction table is about to take effect on this many elements.
  virtual void on_instruction(Op, pyacl::simd::Type, size_t /*elements*/) {}

  // Accesses, before they happen

  virtual void on_access(pyacl::Space, Access, Pipe, const volatile void*, size_t /*bytes*/,
                         const char* /*api*/) {}
  // The access just announced is a piece of the operand that begins at `start`.
  virtual void on_operand_piece(Access, const char* /*api*/, const void* /*start*/,
                                const void* /*piece*/, size_t /*bytes*/) {}

  // Only the instrumented build tells of these. `frame` is that of the function which it called.

  virtual void on_raw_access(Access, const void*, size_t /*bytes*/, const void* /*frame*/) {}
  virtual void on_raw_copy(void* /*dst*/, const void* /*src*/, size_t /*bytes*/,
                           const void* /*frame*/) {}
  virtual void on_misaligned(const void*, size_t /*alignment*/, const void* /*frame*/) {}
  virtual void on_note(pyacl::Note, const void*) {}
  virtual void on_bad_index(const char* /*array_type*/, int64_t /*index*/, const void* /*frame*/) {}
  // See annotations.h.
  virtual void on_wrap(const char* /*what*/, const char* /*variable*/, int64_t, int64_t) {}
  virtual void on_argument(const char* /*what*/, const char* /*variable*/, int64_t) {}
  virtual void on_local_array(int64_t /*bytes, or their negative when it ends*/) {}
  virtual void on_register_made(const void* /*lanes*/) {}
  virtual void on_register_copied(const void* /*dst*/, const void* /*src*/) {}

  // Synchronisation

  virtual void on_pipe_event(pyacl::PipeEvent, Pipe /*from*/, Pipe /*to*/, int /*id*/) {}
  // The running thread arrives at a barrier, as the first of its block or not.
  virtual void on_thread_barrier(const char* /*file*/, int /*line*/, bool /*is_first*/) {}
  // Those of a kernel, or of a vector function.
  virtual void on_threads_start(uint32_t /*count*/) {}
  // Lanes of this warp are about to go on from a warp function.
  virtual void on_warp_meeting(uint32_t /*warp*/) {}
  // The running thread is the last to arrive at the meeting of a tile of several warps.
  virtual void on_tile_meeting(uint32_t /*first_thread*/, uint32_t /*threads*/) {}
  // The kernel and a queue both set this flag, and neither has waited for it.
  virtual void on_flag_shared_with_queue(Pipe /*from*/, Pipe /*to*/, int /*id*/) {}
  // What blocks did before they sent a round of a signal is over for those that receive it.
  virtual void on_signal_sent(const void* /*signal*/, uint32_t /*round*/) {}
  virtual void on_signal_received(const void* /*signal*/, uint32_t /*round*/) {}
  // A meeting of blocks uses this workspace in GM.
  virtual void on_meeting_place(Range) {}
  // The data cache drops the line of an address, or all lines if that is null.
  virtual void on_cache_flushed(const void*) {}
  // The next access goes past the data cache.
  virtual void on_cache_bypassed() {}

  // The layout of UB

  virtual void on_ub_array(const void*, size_t /*bytes*/, const char* /*name*/) {}
  virtual void on_tensor_buffer(const void*, size_t /*bytes*/, const char* /*noun*/) {}
  virtual void on_dynamic_ub() {}

  // Where values come from, after the accesses have been announced

  virtual void on_copied(const void* /*dst*/, const void* /*src*/, size_t /*bytes*/) {}
  // An atomic copy: each byte of `dst` depends on itself and on that of `src`.
  virtual void on_combined(const void* /*dst*/, const void* /*src*/, size_t /*bytes*/) {}
  virtual void on_filled(const void*, size_t /*bytes*/, bool /*is_defined*/) {}
  // Element by element, from those of `a` and `b` that are not null.
  virtual void on_computed(const void* /*dst*/, size_t /*dst_size*/, const void* /*a*/,
                           const void* /*b*/, size_t /*src_size*/, size_t /*count*/) {}
  // All of `dst` depends on all of `src`, and `scratch` is left with garbage.
  virtual void on_derived(Range /*dst*/, Range /*src*/, Range /*scratch*/) {}
  // After that, for each further piece of the source.
  virtual void on_also_derived(Range /*dst*/, Range /*src*/) {}

  // The same for registers. An instruction describes its result, of one or two registers, and then
  // writes it. `at` is a position in the result, and a byte depends on all that is said about it.

  // Byte by byte, from a register or from the operand in UB that begins at `start`.
  virtual void on_result_copied(size_t /*at*/, const void* /*lanes*/, size_t /*offset*/,
                                size_t /*bytes*/) {}
  virtual void on_result_loaded(size_t /*at*/, const void* /*start*/, size_t /*offset*/,
                                size_t /*bytes*/) {}
  // Each enabled lane from the same lane of a register.
  virtual void on_result_computed(size_t /*at*/, const void* /*lanes*/, size_t /*lane_bytes*/,
                                  const MaskBits&) {}
  // All of the bytes from all of those of a register. If that is null, they are garbage.
  virtual void on_result_derived(size_t /*at*/, size_t /*bytes*/, const void* /*lanes*/,
                                 size_t /*offset*/, size_t /*source_bytes*/) {}
  virtual void on_result_written(size_t /*at*/, RegisterWrite) {}
  // The next access is a load that no mask limits, so it may run past the end of its buffer.
  // It is the first of a run, or goes on behind an earlier one.
  virtual void on_unmasked_load(bool /*is_first*/) {}
  virtual void on_register_stored(const void* /*dst*/, const void* /*lanes*/, size_t /*offset*/,
                                  size_t /*bytes*/) {}

  // Broken rules. A fault follows the last two.

  virtual void on_unset_mask() {}
  virtual void on_truncated_copy(const char* /*api*/, size_t /*bytes*/) {}
  virtual void on_bad_gather_index(const char* /*api*/, size_t /*lane*/, uint32_t /*index*/) {}
  virtual void on_missed_barrier(uint32_t /*waiting*/) {}

  Observer* next = nullptr;  // The core links those that watch its block.
};

// One kind of observer.
class Plugin {
 public:
  // These two are asked once for each launch, as it starts.
  virtual bool watches(const Kernel& kernel) const = 0;
  // The kernel's instrumented build, if that is to run in place of the plain one.
  virtual pyacl::Entry instrumented_entry(const Kernel&) const { return nullptr; }
  // Called once on each core's thread, for the first block that it watches there.
  virtual std::unique_ptr<Observer> make_observer(Core& core) const = 0;

 protected:
  ~Plugin() = default;
};

// At most 32.
const std::vector<const Plugin*>& plugins();

inline Observer* first_observer() {
  const pyacl::Block* block = pyacl::running_block;
  return block ? static_cast<Observer*>(block->observers) : nullptr;
}

inline bool is_observed() { return __builtin_expect(first_observer() != nullptr, false); }

// Tells the running block's observers. Without any, it is one test of a pointer.
template <class... Parameters, class... Arguments>
[[gnu::always_inline]] inline void notify(void (Observer::*event)(Parameters...),
                                          const Arguments&... arguments) {
  if (!is_observed()) return;
  for (Observer* each = first_observer(); each; each = each->next) (each->*event)(arguments...);
}

// "S", "V", "MTE2" and so on
inline const char* name_of(pyacl::Pipe pipe) {
  static constexpr const char* kNames[] = {"S", "V", "MTE2", "MTE3", "ALL"};
  return pipe <= pyacl::Pipe::kAll ? kNames[static_cast<int>(pipe)] : "?";
}

}  // namespace emu
