// Which thread runs the work that is ready, and when threads spin, doze or sleep.
#include <pthread.h>
#include <signal.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "device/scheduler.h"
#include "device/settings.h"

namespace emu {
namespace {

using namespace std::chrono_literals;

// How long a thread stays with one stream before it looks at the others.
constexpr auto kTurn = 1ms;
// Sleeping and being woken costs about this much, so shorter gaps are spun through.
constexpr auto kSpin = 100us;
// A tiny kernel ends within this time. A longer one needs the CPU of the thread that waits.
constexpr auto kKernelSpin = 25us;
// While tasks keep coming, one worker looks in at this interval, and small ones wake nobody.
constexpr auto kDoze = 500us;
constexpr int kDozesBeforeSleep = 20;

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace

void relock(Lock& lock) {
  for (int attempt = 0; attempt < 200; ++attempt) {
    if (lock.try_lock()) return;
    relax();
  }
  lock.lock();
}

void require_outside_callback() {
  if (!in_callback) return;
  fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
       "a stream callback must not wait for the device: that can deadlock");
}

void start_thread(const char* name, std::function<void()> body) {
  sigset_t blocked, previous;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &previous);
  const auto restore = [&] { pthread_sigmask(SIG_SETMASK, &previous, nullptr); };
  try {
    std::thread thread(std::move(body));
    pthread_setname_np(thread.native_handle(), name);
    thread.detach();
  } catch (...) {
    restore();
    throw;
  }
  restore();
}

Lock Scheduler::lock() {
  Lock lock(mutex_, std::defer_lock);
  relock(lock);
  return lock;
}

bool Scheduler::has_room_to_work() const {
  return !ready_.empty() && busy_threads_ < settings().threads;
}

// Runs chunks of the work whose turn it is. Returns whether that work was large.
bool Scheduler::work_until(Lock& lock, Clock::time_point deadline) {
  const std::shared_ptr<Stream> stream = ready_.front();
  if (ready_.size() > 1) ready_.push_back(stream), ready_.pop_front();
  Work& work = first_work(*stream);
  const bool large = !work.is_small();
  work.check_memory();
  ++stream->hands;
  ++busy_threads_;
  if (large) wake_worker();

  lock.unlock();
  while (work.run_next_chunk() && large && Clock::now() < deadline) continue;
  relock(lock);

  --busy_threads_;
  --stream->hands;
  if (!work.chunks_left()) {
    const auto place = std::find(ready_.rbegin(), ready_.rend(), stream);  // It is near the end.
    if (place != ready_.rend()) ready_.erase(std::next(place).base());
    if (stream->hands == 0) complete_work(stream);
  }
  return large;
}

void Scheduler::spin(Lock& lock, Clock::time_point deadline) {
  const uint64_t seen = changes_;
  lock.unlock();
  while (changes_ == seen && Clock::now() < deadline) std::this_thread::yield();
  relock(lock);
}

bool Scheduler::wait(Lock& lock, const Condition& done, Clock::time_point deadline) {
  require_outside_callback();
  auto spin_until = running_elsewhere_ ? Clock::now() + kKernelSpin : Clock::time_point::min();
  while (!done()) {
    const auto now = Clock::now();
    if (now >= deadline) break;
    if (has_room_to_work()) {
      work_until(lock, std::min(deadline, now + kTurn));
      spin_until = Clock::now() + kSpin;
    } else if (now < spin_until) {
      spin(lock, std::min(deadline, spin_until));
    } else {
      ++waiting_threads_;
      progress_.wait_until(lock, std::min(deadline, now + 1h));
      --waiting_threads_;
    }
  }
  wake_worker();  // For whatever this thread leaves behind.
  return done();
}

bool Scheduler::poll(Lock& lock, const void* subject, const Condition& done) {
  if (done()) return true;
  const bool repeated = std::exchange(last_polled_, subject) == subject;
  if (repeated && !in_callback) {
    wait(lock, [&] { return done() || is_idle(); }, Clock::now() + kTurn);
  }
  return done();
}

void Scheduler::wake_worker() {
  if (!has_room_to_work() || spinning_workers_) return;
  if (sleeping_workers_) {
    work_arrived_.notify_one();
  } else if (workers_ < settings().threads) {
    try {
      start_thread("acl-device", [this] { worker_loop(); });
      ++workers_;
    } catch (const std::system_error&) {
      // Out of threads. The work still gets done by whoever waits for it.
    }
  }
}

void Scheduler::worker_loop() {
  Lock lock = this->lock();
  auto spin_until = Clock::time_point::min();
  uint64_t submissions_seen = 0;
  int dozes_left = 0;
  for (;;) {
    if (std::exchange(submissions_seen, submissions_) != submissions_) {
      dozes_left = kDozesBeforeSleep;
    }
    const auto now = Clock::now();
    if (has_room_to_work()) {
      if (work_until(lock, now + kTurn)) spin_until = Clock::now() + kSpin;
      if (ready_.size() > 1) wake_worker();
    } else if (now < spin_until) {
      ++spinning_workers_;
      spin(lock, spin_until);
      --spinning_workers_;
    } else {
      ++sleeping_workers_;
      if (dozes_left > 0 && !worker_is_dozing_) {
        --dozes_left;
        worker_is_dozing_ = true;
        work_arrived_.wait_for(lock, kDoze);
        worker_is_dozing_ = false;
      } else {
        work_arrived_.wait(lock);
      }
      --sleeping_workers_;
    }
  }
}

}  // namespace emu
