// The one submission path, and all that is known about a stream's progress and faults.
#pragma once

#include <atomic>
#include <deque>
#include <shared_mutex>

#include "observe/observation.h"
#include "stream/context.h"
#include "stream/outcome.h"
#include "stream/stream_context.h"
#include "stream/submission_gate.h"

namespace pg {

class Capture;

// What sets a submission apart from a copy, an operator or a shipped kernel.
enum Trait {
  kPlain = 0,
  kOpaque = 1,         // A user's kernel, which may use any memory whose address it can learn.
  kAlwaysOrdered = 2,  // It waits for other streams even on a bare one.
  kGraph = 4,          // The graph checks marks by itself.
  kUnlisted = 8,       // The user has not asked for it, so a fault does not name it.
  kIndexed = 16,       // A bad index may make it fault.
};

// Submissions are numbered from 1. One has *completed* once the device is known to be done with it,
// and is *synchronized* once a synchronisation has also told whether it faulted.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  // An event behind submission `number`.
  struct Fence {
    std::shared_ptr<void> event;
    uint64_t number = 0;
    bool is_submission = false;
  };

  Stream(Context& context, aclrtStream handle, bool owned, bool is_ordered = true);

  // Every copy, operator and event goes through here, and first waits on the device for other
  // streams' work that conflicts with its accesses. `enqueue` makes the ACL call. `label` is
  // interned, or null for what cannot fault. Returns the submission's number, or 0 if captured.
  template <class Enqueue>
  uint64_t submit(const ContextGuard& guard, const std::vector<Access>& accesses, const char* label,
                  Enqueue&& enqueue, int traits = kPlain) {
    if (is_in_foreign_capture(guard)) return submit_to_foreign_graph(guard, accesses, enqueue);
    if (has_met_foreign_graph) require_no_foreign_results(accesses);
    const Turn turn = admit(guard, accesses, 1, traits);
    const bool observed = is_observed();
    try {
      if (observed) observe_before({guard, *this, submitted_ + 1, accesses, label});
      const CheckedSubmission checked(accesses, label, is_ordered_);
      const InContext at_home(home());
      enqueue();
    } catch (const Failure& failure) {
      explain(guard, failure);
    }
    const uint32_t task = label ? last_task() : 0;
    if (observed) observe_after({guard, *this, submitted_ + 1, accesses, label});
    return record(guard, accesses, label, task, traits);
  }

  // Queues the waits and does the checks of `count` submissions, and waits for their room, so that
  // they follow at once.
  void expect(const ContextGuard& guard, const std::vector<Access>& accesses, uint64_t count,
              int traits = kPlain) {
    if (!is_in_foreign_capture(guard)) admit(guard, accesses, count, traits);
  }
  // Holds later work back until `source` has completed its submission `number`.
  void wait_for(const ContextGuard& guard, const std::shared_ptr<Stream>& source, uint64_t number);
  // The id of the task that this thread has queued last, on whichever stream.
  static uint32_t last_task();
  // Lets others wait for the work that is queued now, without that which comes later.
  void mark(const ContextGuard& guard);
  // The same if the stream is busy, without counting as a submission. Never waits.
  void add_fence_if_free(const ContextGuard& guard);
  // An event that is complete only once submission `number` is. It has none if that has completed.
  Fence fence_behind(const ContextGuard& guard, uint64_t number);

  // Call these three while enqueueing. The work needs the result of `upstream`'s submission
  // `number`, so a wait for it raises a fault there.
  void rely_on(const std::shared_ptr<Stream>& upstream, uint64_t number);
  // The work has failed already, on the host.
  void defer(Failure fault);
  // An event of the user's is being recorded.
  void note_record() { last_record_ = next_number(); }

  // While enqueueing: the number that this submission gets.
  uint64_t next_number() const { return submitted_ + 1; }

  bool is_capturing() const { return is_capturing_; }
  // Whether the library that lends us the stream is capturing it into a graph of its own.
  bool is_in_foreign_capture(const ContextGuard&) const {
    return !owned_ && handle_ && !is_capturing_ && is_captured_by_acl();
  }
  std::shared_ptr<Capture> capture() const;
  // `consequence` ends the error's sentence.
  void require_no_capture(const char* consequence) const;

  // Scratch memory that all launches share, until the next synchronisation.
  Access workspace(size_t bytes);
  void release_workspace();

  bool query(const ContextGuard& guard);
  // For a wait that takes long. A device's runtime may learn of a fault only in a synchronisation,
  // so one is begun in the background: here, and on the streams that this one waits for.
  void watch_for_faults();
  // Returns false at the deadline, and throws a fault.
  bool synchronize(const ContextGuard& guard, Clock::time_point deadline,
                   Raise which = Raise::kAll);
  // The same for a wait that the user did not aim at this stream, which may be gone by now.
  bool finish(const ContextGuard& guard, Clock::time_point deadline, Raise which = Raise::kNew);
  // Notes how far the device has come. Never waits or throws.
  void refresh() noexcept;
  // Gets from ACL what it will tell of faults up to `number`, which has completed. Never waits.
  void fetch_faults(const ContextGuard& guard, uint64_t number);
  // For a complete event of this stream, whose synchronisation leaves the text of a fault before
  // it. Returns the status.
  int synchronize_event(const ContextGuard& guard, aclrtEvent event);
  // Idle, or beyond asking.
  bool is_quiet(const ContextGuard& guard) noexcept;
  // Call when it is quiet. Another thread may have queued more since, hence the condition.
  bool destroy(const ContextGuard& guard, bool only_if_synchronized = false);

  // After a call has failed: throws the context's death if that is the reason.
  void throw_if_stopped(const ContextGuard& guard, const Failure& failure);
  [[noreturn]] void explain(const ContextGuard& guard, const Failure& failure) {
    throw_if_stopped(guard, failure);
    throw with_advice(failure);
  }

  // What an event has shown.
  void note_completed(uint64_t number);
  // A wait for `source`'s submission `number` has been queued.
  void note_waits_for(const std::shared_ptr<Stream>& source, uint64_t number);
  // After a timeout or Ctrl-C, closing does not wait for the work that is queued now: neither
  // here, nor on the streams that this one waits for.
  void give_up();

  bool has_completed(uint64_t number) const { return number <= completed_; }
  bool is_synchronized(uint64_t number) const { return number <= synchronized_; }
  uint64_t completed() const { return completed_; }
  uint64_t synchronized() const { return synchronized_; }
  uint64_t last_opaque() const { return last_opaque_; }
  // Whether a wait may end in the middle of its work. Then it matters what each part reads.
  bool has_pending_record() const { return !is_synchronized(last_record_); }
  // Others may launch on our own streams too. On a borrowed one only our work matters.
  bool must_finish() const { return owned_ || !is_synchronized(submitted_) || is_watched_; }
  bool is_admitting() const { return admitted_ > submitted_; }
  bool is_child_of(uint64_t serial) const { return !handle_ || serial_ >= serial; }
  bool is_destroyed() const { return destroyed_; }
  bool is_owned() const { return owned_; }
  bool is_ordered() const { return is_ordered_; }
  bool is_stalled() const { return stalled_; }
  aclrtStream handle() const { return handle_; }
  // The context of a borrowed stream, or null for the default one.
  aclrtContext home() const { return home_.load(std::memory_order_relaxed); }
  // Call whenever it is borrowed.
  void find_home(const ContextGuard& guard);
  // Whether the next task may get this id. Each stream counts its own. Call while enqueueing.
  bool may_give_out(uint32_t task) const;
  // ACL's. It is below zero until the first submission, and if ACL does not tell.
  int64_t id() const { return id_; }
  Context& context() const { return context_; }

  // How many Python objects stand for it. It only grows under state_mutex().
  std::atomic<int> names{0};
  Outcome outcome;

 private:
  using Turn = std::unique_lock<std::timed_mutex>;

  struct Wait {
    std::weak_ptr<Stream> source;
    const Stream* address;
    uint64_t number;
    bool is_over = false;
  };
  using Conflicts = std::vector<std::pair<std::shared_ptr<Stream>, uint64_t>>;

  Turn take_turn(Clock::time_point deadline) { return lock_by(turn_, deadline); }
  Turn wait_for_room(const ContextGuard& guard, uint64_t count);
  Turn admit(const ContextGuard& guard, const std::vector<Access>& accesses, uint64_t count = 1,
             int traits = kPlain);
  uint64_t record(const ContextGuard& guard, const std::vector<Access>& accesses, const char* label,
                  uint32_t task, int traits);
  bool is_captured_by_acl() const;
  uint64_t submit_to_foreign_graph(const ContextGuard& guard, const std::vector<Access>& accesses,
                                   const std::function<void()>& enqueue);
  static void require_no_foreign_results(const std::vector<Access>& accesses);
  void stall();
  Failure with_advice(Failure failure) const;
  std::vector<std::shared_ptr<Stream>> with_upstream();
  void watch();
  std::shared_ptr<BackgroundWait> latest_watch() const;
  // The fault that the background has taken from ACL, if it has by the deadline.
  std::optional<Failure> watched_fault(Clock::time_point deadline) const;
  // Waits for the background, which an idle stream does not hold up, and takes its fault.
  // Needs `watching_`.
  std::optional<Failure> end_watch();
  // These need state_mutex().
  uint64_t awaited(const Stream& source) const;
  Conflicts examine(const std::vector<Access>& accesses, bool is_ordered);
  // These need the turn.
  void record_fence(uint64_t number, bool is_submission);
  void add_fence(const ContextGuard& guard);
  void check_fences(const ContextGuard& guard);
  void check_progress(const ContextGuard& guard);
  void look_back(const ContextGuard& guard);
  void complete(uint64_t number);
  void end_synchronization();
  void prepare_for_capture(const ContextGuard& guard);
  void fetch_outcome(const ContextGuard& guard);

  friend class Capture;

  static inline std::atomic<bool> has_met_foreign_graph{false};

  Context& context_;
  const aclrtStream handle_;
  const bool owned_;
  const bool is_ordered_;
  const uint64_t serial_;
  std::atomic<int64_t> id_{-2};
  std::atomic<aclrtContext> home_{nullptr};
  std::atomic<aclrtContext> borrowed_in_{this};  // The caller's context, at first none that can be.

  // Held while enqueueing, so that numbers follow the order on the device.
  std::timed_mutex turn_;
  // Queries do not take the turn, and must not meet a destroyed handle either.
  std::shared_mutex handle_in_use_;
  std::deque<Fence> fences_;
  Fence completed_fence_;  // The latest. ACL tells of the faults before it when it is waited for.
  std::vector<std::shared_ptr<void>> spare_events_;
  size_t extra_tasks_ = 0;  // The fences that are no submissions.
  uint64_t looked_back_at_ = 0;
  uint64_t last_labelled_ = 0;
  uint32_t last_task_ = 0;  // Of that submission.
  std::atomic<uint64_t> fenced_{0};
  std::atomic<uint64_t> stalled_at_{0};
  std::atomic<uint64_t> admitted_{0};
  std::atomic<uint64_t> submitted_{0};
  std::atomic<uint64_t> completed_{0};
  std::atomic<uint64_t> synchronized_{0};
  std::atomic<uint64_t> last_opaque_{0};
  std::atomic<uint64_t> last_record_{0};
  std::atomic<uint64_t> first_awaited_{UINT64_MAX};
  SubmissionGate gate_;
  std::atomic<bool> stalled_{false};
  std::atomic<bool> destroyed_{false};
  // They change only under both the turn and state_mutex().
  std::shared_ptr<Capture> capture_;
  std::atomic<bool> is_capturing_{false};

  mutable std::mutex watching_;
  std::shared_ptr<BackgroundWait> watch_;
  std::optional<Failure> watched_fault_;  // Of an earlier watch.
  std::atomic<bool> is_watched_{false};

  // Guarded by state_mutex().
  std::vector<Wait> waits_;
  std::shared_ptr<Block> workspace_;
};

// Grows whenever work goes to another stream than the work before it.
inline std::atomic<uint64_t> stream_switches{0};

// What a launch across two streams puts on each once its inputs are ordered, and a fence.
constexpr uint64_t kSubmissionsInLaunch = 4;

// For the steps after a launch: calling again from the start would run it twice. `Stream::expect`
// has made room for them, so they wait only for another thread. Ctrl-C drops the steps that are
// left.
template <class Step>
void insist(Step&& step) {
  for (;;) {
    try {
      return step();
    } catch (pg_status status) {
      if (status != PG_PENDING) throw;
    }
    if (pg_is_interrupted()) throw PG_INTERRUPTED;
  }
}

// Remembers a wait that ran out, for pg_give_up.
void note_waiting_for(const std::vector<std::shared_ptr<Stream>>& streams);

// The stream behind a handle, or for null the context's default stream.
std::shared_ptr<Stream> find_stream(Context& context, pg_handle handle);

}  // namespace pg
