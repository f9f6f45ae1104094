// The threads that run kernels, and the watchdog over them.
#pragma once

#include <condition_variable>
#include <list>

#include "aicore/core.h"

namespace emu {

// Every running kernel has a core of its own, so one that never ends starves no other. It gets
// more while CPUs are free, and one for each block that is suspended.
class CorePool {
 public:
  // Starts the watchdog and a first core. Throws if that fails.
  void prepare();
  void start(Kernel& kernel);
  // Sends one more core to a kernel whose block is suspended. False if the host has no thread left.
  bool reinforce(Kernel& kernel);
  // Call after bringing a kernel's deadline forward.
  void watch(Clock::time_point deadline);

 private:
  struct Seat {
    Core core;
    Kernel* kernel = nullptr;
    // For the watchdog: since when so many of its blocks have not started.
    size_t unstarted = 0;
    Clock::time_point since{};
  };

  bool call_for_core(Kernel& kernel);
  void add_core();
  void inspect_by(Clock::time_point deadline);
  void await_call(std::unique_lock<std::mutex>& lock);
  void reinforce_stalled();
  void work_on(Kernel& kernel);
  void core_loop(Seat& seat);
  void watchdog_loop();

  std::mutex mutex_;
  std::condition_variable called_;
  std::condition_variable deadline_moved_;
  std::list<Seat> seats_;
  std::deque<Kernel*> calls_;
  std::atomic<size_t> call_count_{0};  // What spinning cores watch.
  std::atomic<size_t> engaged_{0};     // Cores at work, and calls not yet answered.
  size_t idle_ = 0;
  size_t sleeping_ = 0;
  std::atomic<bool> has_watchdog_{false};
  std::atomic<pyacl::Entry> brief_entry_{nullptr};  // The last kernel, if one core would have done.
  Clock::time_point next_inspection_ = Clock::time_point::max();
};

CorePool& core_pool();

}  // namespace emu
