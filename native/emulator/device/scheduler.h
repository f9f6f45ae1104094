// Moves streams forward, on a few worker threads and on whichever host threads are waiting.
#pragma once

#include <condition_variable>
#include <mutex>

#include "device/stream.h"

namespace emu {

using Lock = std::unique_lock<std::mutex>;
using Condition = std::function<bool()>;

constexpr auto kForever = Clock::time_point::max();

class Scheduler {
 public:
  // Everything below needs this lock.
  Lock lock();

  // Blocks while the stream's queue is full.
  void submit(Lock& lock, const std::shared_ptr<Stream>& stream, Task task);
  // For a graph's own streams, whose queues have no limit.
  void push(const std::shared_ptr<Stream>& stream, Task task);
  void set(Signal& signal);
  // Call after changing what holds a stream back.
  void advance(const std::shared_ptr<Stream>& stream);
  void cancel(const std::shared_ptr<Stream>& stream);
  // Call when work that started elsewhere has ended.
  void complete_elsewhere(const std::shared_ptr<Stream>& stream);
  // The same from a thread that is free now. It runs a small task that comes next, such as the
  // zeroing between two tiling kernels, which is over before a worker could be woken for it.
  void complete_and_help(Lock& lock, const std::shared_ptr<Stream>& stream);
  // Call after changing what a waiter may be waiting for.
  void notify();

  // Returns false if the deadline came first.
  bool wait(Lock& lock, const Condition& done, Clock::time_point deadline = kForever);

  // The id of the task that this thread has queued last. It counts the tasks of its stream.
  static uint32_t last_task() { return last_task_; }

  // The stream whose marker is running.
  Stream& marking() const { return *marking_; }
  // Whether no work is running or ready to.
  bool is_idle() const { return ready_.empty() && !busy_threads_ && !running_elsewhere_; }

  // Answers a query. A thread that asks about one subject again and again would only take a core
  // from the device, so it is put to work for a moment.
  bool poll(Lock& lock, const void* subject, const Condition& done);

 private:
  static Work& first_work(const Stream& stream) {
    return *std::get<std::shared_ptr<Work>>(stream.queue.front());
  }
  bool step(const std::shared_ptr<Stream>& stream);
  void complete_work(const std::shared_ptr<Stream>& stream);
  bool has_room_to_work() const;
  bool work_until(Lock& lock, Clock::time_point deadline);
  void spin(Lock& lock, Clock::time_point deadline);
  void wake_worker();
  void worker_loop();

  static inline thread_local const void* last_polled_ = nullptr;
  static inline thread_local uint32_t last_task_ = UINT32_MAX;
  std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable progress_;
  std::atomic<uint64_t> changes_{0};  // What spinning threads watch.
  std::deque<std::shared_ptr<Stream>> ready_;
  std::deque<std::shared_ptr<Stream>> unblocked_;
  bool advancing_ = false;
  Stream* marking_ = nullptr;
  uint64_t submissions_ = 0;
  size_t workers_ = 0;
  size_t sleeping_workers_ = 0;
  size_t spinning_workers_ = 0;
  size_t busy_threads_ = 0;
  size_t running_elsewhere_ = 0;
  size_t waiting_threads_ = 0;
  bool worker_is_dozing_ = false;
};

Scheduler& scheduler();

// For a lock that is held only briefly, where trying again beats going to sleep on it.
void relock(Lock& lock);

// Set while a thread runs a user's callback, where a wait can deadlock.
inline thread_local bool in_callback = false;
void require_outside_callback();

// Starts a detached thread that leaves signals such as Ctrl-C to the program's own threads.
void start_thread(const char* name, std::function<void()> body);

}  // namespace emu
