#include "aicore/pool.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "aicore/traps.h"
#include "device/handles.h"
#include "device/scheduler.h"
#include "device/settings.h"

namespace emu {
namespace {

using namespace std::chrono_literals;

// Sleeping and being woken costs about this much, so shorter gaps are spun through.
constexpr auto kSpin = 100us;
// A kernel that takes less than this is over before a second core is of any help.
constexpr auto kBrief = 20us;
// An interruption is ignored where it is not safe, so it is repeated.
constexpr auto kRetry = 1ms;
// If no block starts for so long, the running ones may be polling for those that have not.
constexpr auto kStall = 1s;

}  // namespace

CorePool& core_pool() { return immortal<CorePool>(); }

void CorePool::prepare() {
  if (has_watchdog_) return;
  const std::lock_guard lock(mutex_);
  if (seats_.empty()) add_core();
  if (has_watchdog_) return;
  start_thread("acl-watchdog", [this] { watchdog_loop(); });
  has_watchdog_ = true;
}

void CorePool::start(Kernel& kernel) {
  const auto deadline = std::min(kernel.deadline(), Clock::now() + kStall);
  Lock lock(mutex_, std::defer_lock);
  relock(lock);
  call_for_core(kernel);
  inspect_by(deadline);
}

void CorePool::watch(Clock::time_point deadline) {
  const std::lock_guard lock(mutex_);
  inspect_by(deadline);
}

void CorePool::inspect_by(Clock::time_point deadline) {
  if (deadline >= next_inspection_) return;
  next_inspection_ = deadline;
  deadline_moved_.notify_one();
}

bool CorePool::reinforce(Kernel& kernel) {
  const std::lock_guard lock(mutex_);
  return call_for_core(kernel);
}

bool CorePool::call_for_core(Kernel& kernel) {
  calls_.push_back(&kernel);
  ++call_count_;
  ++engaged_;
  if (calls_.size() > idle_ - sleeping_) called_.notify_one();
  try {
    if (calls_.size() > idle_) add_core();
  } catch (const std::exception&) {
    // Out of threads or memory. The call waits for a core that exists.
    return false;
  }
  return true;
}

void CorePool::add_core() {
  Seat& seat = seats_.emplace_back();
  try {
    start_thread("acl-core", [this, &seat] { core_loop(seat); });
  } catch (...) {
    seats_.pop_back();
    throw;
  }
  ++idle_;
}

void CorePool::await_call(std::unique_lock<std::mutex>& lock) {
  if (calls_.empty()) {
    const size_t seen = call_count_;
    lock.unlock();
    const auto until = Clock::now() + kSpin;
    while (call_count_ == seen && Clock::now() < until) std::this_thread::yield();
    relock(lock);
  }
  ++sleeping_;
  called_.wait(lock, [&] { return !calls_.empty(); });
  --sleeping_;
}

void CorePool::work_on(Kernel& kernel) {
  install_traps();
  const size_t cpus = settings().threads;
  const auto alone_until = Clock::now() + kBrief;
  const bool was_brief = kernel.entry() == brief_entry_;
  kernel.block_scheduler().enter();
  for (bool has_run = true; has_run;) {
    const size_t left = kernel.chunks_left();
    if (engaged_ < cpus && left > 1 && !(was_brief && Clock::now() < alone_until)) {
      const std::lock_guard lock(mutex_);
      if (engaged_ < cpus) call_for_core(kernel);
    }
    // The first block stands for all, as later ones may share a CPU with the other core.
    const bool is_timed = left > 1 && left == kernel.call().blocks();
    const auto start = is_timed ? Clock::now() : Clock::time_point();
    has_run = kernel.run_next_chunk();
    if (is_timed) brief_entry_ = (Clock::now() - start) * left < kBrief ? kernel.entry() : nullptr;
  }
  kernel.block_scheduler().leave();
}

void CorePool::core_loop(Seat& seat) {
  seat.core.adopt_this_thread();
  std::unique_lock lock(mutex_);
  for (;;) {
    await_call(lock);
    Kernel* const kernel = seat.kernel = calls_.front();
    calls_.pop_front();
    seat.unstarted = 0;
    --idle_;
    lock.unlock();
    work_on(*kernel);
    relock(lock);

    seat.kernel = nullptr;
    ++idle_;
    const auto unanswered = std::remove(calls_.begin(), calls_.end(), kernel);
    engaged_ -= 1 + (calls_.end() - unanswered);
    calls_.erase(unanswered, calls_.end());
    const auto is_on_it = [&](const Seat& other) { return other.kernel == kernel; };
    if (std::any_of(seats_.begin(), seats_.end(), is_on_it)) continue;
    lock.unlock();
    kernel->complete();
    relock(lock);
  }
}

// Doubles the cores of such a kernel, up to those of the chip.
void CorePool::reinforce_stalled() {
  const auto now = Clock::now();
  for (Seat& seat : seats_) {
    Kernel* const kernel = seat.kernel;
    const size_t unstarted = kernel ? kernel->chunks_left() : 0;
    if (unstarted == 0) continue;
    const auto is_on_it = [&](const Seat& other) { return other.kernel == kernel; };
    const size_t cores = std::count_if(seats_.begin(), seats_.end(), is_on_it) +
                         std::count(calls_.begin(), calls_.end(), kernel);
    if (std::exchange(seat.unstarted, unstarted) != unstarted) seat.since = now;
    if (now - seat.since >= kStall / 2 && cores < kernel->block_scheduler().cores()) {
      call_for_core(*kernel);
    }
    next_inspection_ = std::min(next_inspection_, now + kStall / 2);
  }
}

void CorePool::watchdog_loop() {
  std::unique_lock lock(mutex_);
  for (;;) {
    const auto now = Clock::now();
    if (now >= next_inspection_) {
      next_inspection_ = Clock::time_point::max();
      const auto look_again = [&](const Kernel& kernel) {
        next_inspection_ = std::min(next_inspection_, std::max(kernel.deadline(), now + kRetry));
      };
      for (const Kernel* kernel : calls_) look_again(*kernel);
      if (!calls_.empty()) next_inspection_ = std::min(next_inspection_, now + kStall);
      reinforce_stalled();
      for (Seat& seat : seats_) {
        if (!seat.kernel) continue;
        look_again(*seat.kernel);
        if (now >= seat.kernel->deadline()) seat.core.interrupt(*seat.kernel);
      }
    }
    deadline_moved_.wait_until(lock, std::min(next_inspection_, now + 1h));
  }
}

}  // namespace emu
