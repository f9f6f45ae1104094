#include "device/scheduler.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <utility>

#include "device/capture.h"
#include "device/handles.h"
#include "device/settings.h"
#include "device/task_group.h"

namespace emu {
namespace {

bool is_cancelled(const Stream& stream) {
  return stream.completed < stream.cancelled_until || stream.context->stopped_by;
}

uint32_t this_thread_id() {
  thread_local uint32_t id = 0;
  return id ? id : id = syscall(SYS_gettid);
}

}  // namespace

Scheduler& scheduler() { return immortal<Scheduler>(); }

void Scheduler::submit(Lock& lock, const std::shared_ptr<Stream>& stream, Task task) {
  const auto* work = std::get_if<std::shared_ptr<Work>>(&task);
  if (work) (*work)->submitter = this_thread_id();
  if (work && check::is_on()) check::note_origin(**work);
  if (stream->capture) return stream->capture->add(*stream, std::move(task));
  if (stream->open_group) return add_to_task_update(*stream, std::move(task));
  const size_t depth = chip().traits().queue_depth;
  if (stream->queue.size() >= depth) wait(lock, [&] { return stream->queue.size() < depth; });
  stream->context->require_running();
  if (stream->destroyed) fail(ACL_ERROR_RT_INVALID_HANDLE, "the stream was destroyed meanwhile");

  if (check::is_on()) check::submitted(*stream, work ? work->get() : nullptr);
  const bool can_wait = work && (*work)->is_small() && worker_is_dozing_;
  last_polled_ = nullptr;
  last_task_ = static_cast<uint32_t>(stream->submitted());
  ++submissions_;
  push(stream, std::move(task));
  if (!can_wait) wake_worker();
}

void Scheduler::push(const std::shared_ptr<Stream>& stream, Task task) {
  stream->queue.push_back(std::move(task));
  if (stream->queue.size() == 1) advance(stream);
}

void Scheduler::set(Signal& signal) {
  signal.is_set = true;
  signal.set_at = Clock::now();
  if (marking_ && check::is_on()) signal.progress = check::progress_of(*marking_);
  for (const auto& waiter : std::exchange(signal.waiters, {})) {
    if (const auto stream = waiter.lock()) advance(stream);
  }
  notify();
}

void Scheduler::advance(const std::shared_ptr<Stream>& stream) {
  // A marker can unblock other streams. They queue up here, so that chains do not recurse.
  unblocked_.push_back(stream);
  if (std::exchange(advancing_, true)) return;
  for (; !unblocked_.empty(); unblocked_.pop_front()) {
    while (step(unblocked_.front())) continue;
  }
  advancing_ = false;
}

// Retires the stream's first task and returns true, or leaves it waiting or handed out.
bool Scheduler::step(const std::shared_ptr<Stream>& stream) {
  if (stream->queue.empty() || stream->running) return false;
  const bool cancelled = is_cancelled(*stream);
  if (!cancelled && stream->pauses && stream->completed >= stream->paused_from) return false;

  if (check::is_on()) check::reached(*stream, cancelled);
  Task& task = stream->queue.front();
  if (const auto* marker = std::get_if<Marker>(&task)) {
    marking_ = stream.get();
    (*marker)(cancelled);
    marking_ = nullptr;
  } else if (cancelled) {
    // Gates and work are dropped.
  } else if (const auto* gate = std::get_if<Gate>(&task)) {
    if (!(*gate)->is_set) {
      (*gate)->waiters.push_back(stream);
      return false;
    }
  } else {
    stream->running = true;
    if (first_work(*stream).start_elsewhere(stream)) {
      ++running_elsewhere_;
    } else {
      ready_.push_back(stream);
    }
    ++changes_;
    return false;
  }
  stream->queue.pop_front();
  ++stream->completed;
  return true;
}

void Scheduler::cancel(const std::shared_ptr<Stream>& stream) {
  stream->cancelled_until = stream->submitted();
  if (stream->running) first_work(*stream).cancel();
  advance(stream);
  notify();
}

void Scheduler::notify() {
  ++changes_;
  if (waiting_threads_) progress_.notify_all();
  wake_worker();
}

void Scheduler::complete_work(const std::shared_ptr<Stream>& stream) {
  auto fault = is_cancelled(*stream) ? std::nullopt : first_work(*stream).finish();
  if (stream->timeline.running) {
    check::completed(*stream, first_work(*stream), fault || is_cancelled(*stream));
  }
  if (profile::is_on())
    profile::completed(*stream, first_work(*stream), fault || is_cancelled(*stream));
  // A graph's fault counts as that of its launch.
  Stream& reporter = stream->launcher ? *stream->launcher : *stream;
  const uint64_t position = reporter.completed;
  if (fault) {
    post_exception({static_cast<uint32_t>(position), static_cast<uint32_t>(reporter.id),
                    first_work(*stream).submitter, static_cast<uint32_t>(stream->context->device),
                    static_cast<uint32_t>(fault->code)});
  }
  stream->queue.pop_front();
  ++stream->completed;
  stream->running = false;

  Context& context = *stream->context;
  if (fault && context.stop_on_failure) {
    fault->text += ". The context stops on failure, so it takes no more work";
    context.stopped_by = std::move(fault);
    context.stop_known_at = Clock::now() + std::chrono::seconds(1);
    for (const auto& sibling : context.streams) cancel(sibling);
  } else if (fault) {
    reporter.faults.add(position, std::move(*fault));
  }
  advance(stream);
  ++changes_;
  if (waiting_threads_) progress_.notify_all();
}

void Scheduler::complete_elsewhere(const std::shared_ptr<Stream>& stream) {
  --running_elsewhere_;
  complete_work(stream);
  wake_worker();
}

void Scheduler::complete_and_help(Lock& lock, const std::shared_ptr<Stream>& stream) {
  --running_elsewhere_;
  complete_work(stream);
  if (has_room_to_work() && first_work(*ready_.front()).is_small()) work_until(lock, {});
  wake_worker();
}

}  // namespace emu
