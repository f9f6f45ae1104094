// A thread that runs blocks, with its UB, and the ways in which a block can end early.
#pragma once

#include <pthread.h>
#include <setjmp.h>

#include "aicore/kernel.h"
#include "aicore/missing_flags.h"
#include "aicore/observer.h"
#include "aicore/polls.h"
#include "aicore/simt.h"
#include "aicore/ub.h"

namespace emu {

// A signal that arrived while a core was in device code.
struct Trap {
  int signal;
  bool has_address;  // x86-64 gives none if it is beyond 48 bits, or misaligned for a vector.
  const void* address;
  const void* instruction;
  const void* stack_pointer;
};

class Core {
 public:
  void adopt_this_thread();
  std::optional<BlockFailure> run_block(Kernel& kernel, uint32_t index);

  // Called by the watchdog, again and again, while this core's kernel is overdue.
  void interrupt(const Kernel& kernel);

  // The rest is for the core's own thread, during a block.

  // Lets other blocks run until one of the waits is over. Faults if none can ever be.
  void suspend_block(const pyacl::Wait* waits, size_t count);
  // Leaves the block at once. No destructor runs.
  [[noreturn]] void abandon_block(const char* reason);
  // For signal handlers. The first returns if the block cannot be left just now.
  void on_interruption(const void* instruction);
  [[noreturn]] void on_trap(const Trap& trap);
  bool is_in_block() const { return in_block_; }

  Kernel& kernel() const { return *kernel_; }
  Ub& ub() { return ub_; }
  Polls& polls() { return polls_; }
  MissingFlags& missing_flags() { return missing_flags_; }
  Simt& simt() { return simt_; }
  // For text that is being put together, which a fault would leak from the stack.
  std::string& scratch() { return scratch_; }

  // What Uninterrupted does, with 1 and then -1.
  void hold_interruptions(int change) { uninterrupted_ += change; }

  // Held while the emulator takes locks or allocates for device code, which must not be cut short.
  class Uninterrupted {
   public:
    explicit Uninterrupted(Core& core) : core_(core) { ++core.uninterrupted_; }
    ~Uninterrupted() { --core_.uninterrupted_; }

   private:
    Core& core_;
  };

 private:
  void enter_block(uint32_t index);
  void execute();
  void start_observers();
  void end_observers(BlockFailure* failure);
  bool is_stack_overflow(const Trap& trap) const;
  std::string place() const;
  std::string explain(const Trap& trap) const;

  Ub ub_;
  Simt simt_;
  Polls polls_;
  MissingFlags missing_flags_;
  GuardedMapping signal_stack_{size_t{256} << 10};
  pthread_t thread_{};
  Kernel* kernel_ = nullptr;
  pyacl::Block block_{};
  std::string scratch_;
  std::vector<std::unique_ptr<Observer>> observers_;  // For each plugin, once it is needed.

  sigjmp_buf way_out_;
  std::atomic<bool> in_block_{false};
  std::atomic<int> uninterrupted_{0};
  std::optional<Trap> trap_;
  char reason_[1024];

  // The machine code of the kernel's own module, where no lock of libc can be held.
  std::atomic<uintptr_t> code_start_{0};
  std::atomic<uintptr_t> code_end_{0};
  std::atomic<int> interruptions_{0};
};

// Null on other threads. A signal handler may call this.
Core* find_this_core();
Core& this_core();

}  // namespace emu
