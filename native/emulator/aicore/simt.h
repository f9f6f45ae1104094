// Runs the threads of a block on one core.
//
// They run as a plain loop until one has to wait, for a counter or at a warp function. That one
// becomes a fiber, and the loop starts afresh with the next. All share one stack: the few hundred
// bytes that a waiting thread has on it are copied aside, and back when it goes on.
#pragma once

#include <vector>

#include "aicore/mapping.h"
#include "aicore/stack_notes.h"
#include "pyacl/simt/sync.h"

namespace emu {

class Simt {
 public:
  void run(dim3 shape, pyacl::Entry entry, const void* closure);
  // After a long jump out of a block: this at once, and then the other.
  void note_jump() { notes_.abandon(core_stack_pointer_); }
  void abandon();
  pyacl::Range stack() const { return {stack_.start(), stack_.size()}; }

  // For the running thread.
  void wait_for(const pyacl::Wait& wait);
  void wait_at_barrier(const char* file, int line);
  const pyacl::Warp& exchange(uint64_t value);

 private:
  enum class State : uint8_t { kDone, kWaiting, kAtWarpFunction };

  struct Fiber {
    State state = State::kDone;
    std::vector<uint8_t> stack;
    void* stack_pointer;
    pyacl::WarpScope* scope;
    pyacl::Wait wait;
    uint64_t value;
    std::vector<uint64_t> progress;  // Round and place in each scope, the outermost first.
  };

  static void fiber_main(void* self);
  Fiber& running_fiber(const char* function);
  void suspend(Fiber& fiber, State state);
  void save_suspended();
  void resume(uint32_t thread);
  bool release_lanes(uint32_t first);
  bool release_waiting();
  void stall();
  [[noreturn]] void fault_on_missed_barrier();

  GuardedMapping stack_{size_t{1} << 20};
  StackNotes notes_{stack_};
  std::vector<Fiber> fibers_;
  pyacl::Entry entry_ = nullptr;
  const void* closure_ = nullptr;
  void* core_stack_pointer_ = nullptr;
  Fiber* just_suspended_ = nullptr;
  uint32_t waiting_ = 0;
  std::vector<pyacl::Wait> outer_waits_;  // Those that another block may end.
  uint32_t barriers_passed_ = 0;
  uint32_t at_barrier_ = 0;
  uint32_t at_warp_function_ = 0;
  const char* barrier_file_ = nullptr;
  int barrier_line_ = 0;
  pyacl::Warp warp_{};
};

}  // namespace emu
