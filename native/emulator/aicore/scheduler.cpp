#include "aicore/scheduler.h"

#include <algorithm>
#include <cstdio>
#include <optional>
#include <thread>

#include "aicore/pool.h"
#include "device/settings.h"

namespace emu {
namespace {

// After this long a block that could go on does so out of turn, since a running one may be polling
// GM for it.
constexpr std::chrono::milliseconds kTimeSlice{50};

}  // namespace

struct BlockScheduler::Suspended {
  bool is_ready() const {
    return std::any_of(waits, waits + count,
                       [](const pyacl::Wait& wait) { return wait.is_over(); });
  }

  uint32_t block;
  const pyacl::Wait* waits;
  size_t count;
  std::optional<Verdict> verdict{};
  std::condition_variable woken{};
};

BlockScheduler::BlockScheduler(Kernel& kernel) : kernel_(kernel), cores_(chip().vector_cores) {}

uint32_t& BlockScheduler::counter(const void* place, uint32_t number) {
  const std::lock_guard lock(mutex_);
  return counters_[{place, number}];
}

void BlockScheduler::enter() {
  const std::lock_guard lock(mutex_);
  ++running_;
  awaits_core_ = false;
}

void BlockScheduler::leave() {
  const std::lock_guard lock(mutex_);
  --running_;
  if (!resume_ready_blocks()) break_deadlock();
}

BlockScheduler::Verdict BlockScheduler::suspend(uint32_t block, const pyacl::Wait* waits,
                                                size_t count) {
  Suspended self{block, waits, count};
  std::unique_lock lock(mutex_);
  suspended_[block] = &self;
  --running_;
  if (!resume_ready_blocks()) {
    if (!can_start_a_block()) {
      break_deadlock();
    } else if (!core_pool().reinforce(kernel_)) {
      wake(self, {Outcome::kOutOfThreads});
    }
  }
  while (!self.woken.wait_for(lock, kTimeSlice, [&] { return self.verdict.has_value(); })) {
    if (Clock::now() >= kernel_.deadline()) {
      wake(self, {Outcome::kStopped});
    } else if (self.is_ready()) {
      wake(self, {Outcome::kResumed});
    }
  }
  return *self.verdict;
}

void BlockScheduler::give_way() {
  {
    const std::lock_guard lock(mutex_);
    const auto is_ready = [](const auto& entry) { return entry.second->is_ready(); };
    const auto ready = std::find_if(suspended_.begin(), suspended_.end(), is_ready);
    if (ready != suspended_.end()) {
      wake(*ready->second, {Outcome::kResumed});
    } else if (!awaits_core_ && kernel_.chunks_left() && running_ + suspended_.size() < cores_) {
      awaits_core_ = true;
      core_pool().reinforce(kernel_);
    }
  }
  std::this_thread::yield();
}

// This is no fault, since the host or another stream may still write what they wait for.
void BlockScheduler::note_stuck(uint32_t block) {
  const std::lock_guard lock(mutex_);
  const auto now = stuck_[block] = Clock::now();
  const size_t stuck = std::count_if(stuck_.begin(), stuck_.end(), [&](const auto& each) {
    return now - each.second < kPollingPause;
  });
  const size_t unstarted = kernel_.chunks_left();
  if (has_warned_ || stuck < running_ || (unstarted && running_ + suspended_.size() < cores_))
    return;
  has_warned_ = true;
  std::fprintf(stderr,
               "warning: %s may be in a deadlock. For seconds, all its running blocks have only "
               "polled GM: %zu poll, %zu wait at a meeting and %zu find no free core. Unless the "
               "host or another stream writes what they wait for, it runs until its time limit.\n",
               kernel_.call().name.c_str(), stuck, suspended_.size(), unstarted);
}

void BlockScheduler::rewind() {
  stuck_.clear();
  is_stopped_ = false;
  awaits_core_ = false;
  counters_.clear();
}

bool BlockScheduler::can_start_a_block() const {
  return kernel_.chunks_left() > 0 && suspended_.size() < cores_;
}

// As many as the host has CPUs for. Returns whether there were any.
bool BlockScheduler::resume_ready_blocks() {
  const size_t before = running_;
  for (auto next = suspended_.begin(); next != suspended_.end() && running_ < settings().threads;) {
    Suspended& each = *(next++)->second;
    if (each.is_ready()) wake(each, {Outcome::kResumed});
  }
  return running_ > before;
}

// If nothing runs, the lowest block is told. Its fault stops the launch, and the others follow.
void BlockScheduler::break_deadlock() {
  if (running_ > 0 || suspended_.empty()) return;
  // Read first: a launch is stopped before its remaining blocks are dropped.
  const auto unstarted = static_cast<uint32_t>(kernel_.chunks_left());
  wake(*suspended_.begin()->second, {is_stopped_ ? Outcome::kStopped : Outcome::kDeadlock,
                                     static_cast<uint32_t>(suspended_.size()), unstarted});
}

void BlockScheduler::wake(Suspended& suspended, Verdict verdict) {
  suspended_.erase(suspended.block);
  ++running_;
  suspended.verdict = verdict;
  suspended.woken.notify_one();
}

}  // namespace emu
