// Suspends the blocks of one launch, chooses which goes on, and finds deadlocks.
//
// Device code waits through pyacl::wait_for. A SIMT thread is put aside by Simt, which comes here
// once no thread of its block can run. A suspended block keeps its core, with its UB, stacks and
// thread-local variables, and another core takes over the blocks that have not started.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>

#include "pyacl/kernel_runtime.h"

namespace emu {

class Kernel;

class BlockScheduler {
 public:
  enum class Outcome { kResumed, kDeadlock, kStopped, kOutOfThreads };

  struct Verdict {
    Outcome outcome;
    // For a deadlock, the numbers of blocks.
    uint32_t suspended = 0;
    uint32_t unstarted = 0;
  };

  explicit BlockScheduler(Kernel& kernel);

  // How many blocks the chip can have alive at once.
  uint32_t cores() const { return cores_; }
  // A counter that the launch's blocks share, one for each key. It starts at 0.
  uint32_t& counter(const void* place, uint32_t number);

  // A core calls these around all its work on the launch, so a block that never waits pays nothing.
  void enter();
  void leave();

  // Returns once one of the waits is over and it is the block's turn, or when that cannot happen.
  Verdict suspend(uint32_t block, const pyacl::Wait* waits, size_t count);

  // The calling block may be polling for another, so one that could run or start is woken.
  void give_way();
  // A block has long done nothing but poll. It counts as stuck until it pauses.
  void note_stuck(uint32_t block);
  static constexpr std::chrono::seconds kPollingPause{1};

  // The launch has failed or is cancelled, so blocks that wait in vain are not at fault.
  void stop() { is_stopped_ = true; }
  // Before a graph runs the launch again.
  void rewind();

 private:
  struct Suspended;

  bool can_start_a_block() const;
  bool resume_ready_blocks();
  void break_deadlock();
  void wake(Suspended& suspended, Verdict verdict);

  Kernel& kernel_;
  const uint32_t cores_;
  std::atomic<bool> is_stopped_{false};

  std::mutex mutex_;
  size_t running_ = 0;                        // Cores at work whose block is not suspended.
  bool awaits_core_ = false;                  // give_way() has called one, which has not entered.
  std::map<uint32_t, Suspended*> suspended_;  // By block, which is the order in which they go on.
  std::map<std::pair<const void*, uint32_t>, uint32_t> counters_;
  std::map<uint32_t, std::chrono::steady_clock::time_point> stuck_;  // When each last said so.
  bool has_warned_ = false;
};

}  // namespace emu
