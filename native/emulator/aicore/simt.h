// Runs the threads of a block on one core.
//
// They run as a plain loop, warp by warp in a shuffled order, until one has to wait, for a counter
// or at a warp function. That one becomes a fiber, and the loop starts afresh with the next. All
// share one stack: the few hundred bytes that a waiting thread has on it are copied aside, and back
// when it goes on.
//
// A thread that polls gives way to the others. If a vector function's threads keep polling, the
// scalar code goes on beside it: from then on they take turns, until the function ends.
#pragma once

#include <vector>

#include "aicore/mapping.h"
#include "aicore/stack_notes.h"
#include "aicore/start_order.h"
#include "pyacl/simt/in_step.h"
#include "pyacl/simt/sync.h"

namespace emu {

class Simt {
 public:
  // For a pure SIMT kernel.
  void run(dim3 shape, pyacl::Entry entry, const void* closure);
  // For a vector function, which may be left running.
  void call(dim3 shape, pyacl::Entry entry, const void* closure);
  void leave_block();
  // After a long jump out of a block: this at once, and then the other.
  void note_jump() { notes_.abandon(core_stack_pointer_); }
  void abandon();
  pyacl::Range stack() const { return {stack_.start(), stack_.size()}; }

  // The lowest thread whose assertion has failed. It is the cause of whatever faults after it.
  struct Failure {
    dim3 thread;
    char reason[1024];
  };
  const Failure* failure() const { return has_failed_ ? &failure_ : nullptr; }

  bool start_next_warp();

  // For the running thread.
  void wait_for(const pyacl::Wait& wait);
  void wait_at_barrier(const char* file, int line);
  const pyacl::Warp& exchange(uint64_t value);
  const uint64_t* exchange_in_tile(uint32_t threads, uint64_t value, const char* file, int line);
  // Goes on when the other threads have come as far. No result depends on it.
  void let_lanes_catch_up();
  void give_way(const pyacl::Poll& poll);
  // Ends the thread. The block faults once its other threads have come as far as they can.
  [[noreturn]] void fail(const char* reason);

  // For scalar code.
  bool runs_beside() const { return runs_beside_ && !pyacl::simt_threads.count; }
  void give_way_to_threads(const pyacl::Poll& poll);
  void run_until(const pyacl::Wait& wait);
  // Returns whether the event takes place only when the vector function ends.
  bool holds_back(pyacl::PipeEvent event, pyacl::Pipe from, pyacl::Pipe to, int id);
  // Returns when the vector function has ended.
  void join();

 private:
  enum class State : uint8_t { kDone, kWaiting, kAtWarpFunction, kPolling, kAhead };

  struct Fiber {
    State state = State::kDone;
    std::vector<uint8_t> stack;
    void* stack_pointer;
    pyacl::WarpScope* scope;
    pyacl::Wait wait;
    pyacl::Poll poll;
    uint64_t value;
    std::vector<uint64_t> progress;  // Round and place in each scope, the outermost first.
  };

  // The tiles of 64 to 2048 threads, numbered as the nodes of a binary tree.
  static constexpr uint32_t kTiles = 64;
  // For this many turns, threads that poll are taken to wait for each other, or to be at work.
  static constexpr uint32_t kPatience = 16;

  static void fiber_main(void* self);
  void start(dim3 shape, pyacl::Entry entry, const void* closure);
  void finish();
  void enter_threads();
  void leave_threads();
  void hand_over();
  bool is_busy() const { return waiting_ || at_warp_function_ || polling_ || ahead_; }
  Fiber& running_fiber(const char* function);
  void note_progress(Fiber& fiber);
  void suspend(Fiber& fiber, State state);
  void save_suspended();
  void resume(uint32_t thread);
  bool take_turn();
  bool release_lanes(uint32_t first);
  bool release_waiting();
  void release_those_ahead();
  bool release_polling();
  void give_way_to_blocks();
  size_t list_outer_waits();
  void stall();
  void raise_failure();
  [[noreturn]] void fault_on_missed_barrier();
  [[noreturn]] static void fault_on_endless_poll(const pyacl::Poll& poll);

  GuardedMapping stack_{size_t{1} << 20};
  StackNotes notes_{stack_};
  GuardedMapping row_{sizeof(pyacl::Row)};
  std::vector<Fiber> fibers_;
  pyacl::Entry entry_ = nullptr;
  const void* closure_ = nullptr;
  uint32_t count_ = 0;
  uint32_t seed_ = 0, warps_ = 0, started_warps_ = 0;
  StartOrder warp_order_;
  void* core_stack_pointer_ = nullptr;
  void* abandoned_stack_pointer_ = nullptr;
  Fiber* just_suspended_ = nullptr;
  uint32_t waiting_ = 0;
  std::vector<pyacl::Wait> outer_waits_;  // Those that another block may end.
  uint32_t barriers_passed_ = 0;
  uint32_t at_barrier_ = 0;
  uint32_t at_warp_function_ = 0;
  uint32_t ahead_ = 0;
  const char* barrier_file_ = nullptr;
  int barrier_line_ = 0;
  pyacl::Warp warp_{};
  uint32_t tile_arrivals_[kTiles] = {};
  std::vector<uint64_t> tile_values_;
  bool has_tiles_ = false;

  uint32_t polling_ = 0;
  bool has_polled_ = false;     // In the latest turn.
  uint64_t polling_turns_ = 0;  // In this block.
  uint64_t vain_turns_ = 0;     // The latest ones, in which nothing happened but waiting.
  uint32_t polls_ = 0;          // Since the block last gave way to others.
  bool shares_memory_ = false;  // Whether a loop has polled volatile memory or an atomic.
  bool has_failed_ = false;
  Failure failure_{};

  // The scalar code's side.
  bool runs_beside_ = false;
  pyacl::WarpScope* callers_scope_ = nullptr;
  pyacl::Range plain_ub_reads_{}, plain_ub_writes_{};
  std::vector<std::pair<pyacl::Pipe, int>> flags_behind_;  // Pipe V sets them when it has ended.
};

}  // namespace emu
