// The one submission path, and all that is known about a stream's progress and faults.
#pragma once

#include <atomic>
#include <deque>
#include <shared_mutex>

#include "context.h"
#include "hold_off.h"
#include "observation.h"

namespace pg {

class Capture;

// Submissions are numbered from 1. One has *passed* once the device is known to be done with it,
// and is *settled* once a synchronisation has also told whether it faulted.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  Stream(Context& context, aclrtStream handle, bool owned);

  // Every copy, operator and event goes through here. `enqueue` makes the ACL call.
  // `label` is interned, or null for what cannot fault. Returns the submission's number, or 0
  // if it was captured.
  template <class Enqueue>
  uint64_t submit(const Bound& bound, const std::vector<Access>& accesses, const char* label,
                  Enqueue&& enqueue) {
    const Turn turn = admit(bound, accesses);
    const bool observed = is_observed();
    try {
      if (observed) observe_before({bound, *this, submitted_ + 1, accesses, label});
      const CheckedSubmission checked(accesses, label);
      enqueue();
    } catch (const Failure& failure) {
      explain(bound, failure);
    }
    if (observed) observe_after({bound, *this, submitted_ + 1, accesses, label});
    return record(bound, accesses, label);
  }

  // Does the checks of `count` submissions and waits for their room, so that they follow at once.
  void expect(const Bound& bound, const std::vector<Access>& accesses, uint64_t count) {
    admit(bound, accesses, count);
  }
  // Call these two while enqueueing. After the first, this work needs the result of `supplier`'s
  // submission `number`: synchronising this stream reports a fault there, which spoils both.
  void rely_on(const std::shared_ptr<Stream>& supplier, uint64_t number);
  // Has the next synchronisation report a fault that the device has not seen.
  void defer(Failure fault);

  // While enqueueing: the number that this submission gets.
  uint64_t next_number() const { return submitted_ + 1; }

  bool is_capturing() const { return is_capturing_; }
  std::shared_ptr<Capture> capture() const;
  // `consequence` ends the error's sentence.
  void require_no_capture(const char* consequence) const;

  // Scratch memory that all launches share, until the next synchronisation.
  Access workspace(size_t bytes);
  void release_workspace();

  bool query(const Bound& bound);
  // Returns false at the deadline, and throws a fault.
  bool synchronize(const Bound& bound, Clock::time_point deadline);
  // The same for a wait that the user did not aim at this stream, which may be gone by now.
  bool finish(const Bound& bound, Clock::time_point deadline);
  // Notes how far the device has come. Never waits or throws.
  void refresh() noexcept;
  // Idle, or beyond asking.
  bool is_quiet(const Bound& bound) noexcept;
  // Call when it is quiet. Another thread may have queued more since, hence the condition.
  bool destroy(const Bound& bound, bool only_if_settled = false);

  // After a call has failed: throws the context's death if that is the reason.
  void throw_if_stopped(const Bound& bound, const Failure& failure);
  [[noreturn]] void explain(const Bound& bound, const Failure& failure) {
    throw_if_stopped(bound, failure);
    throw failure;
  }

  // What an event has shown.
  void note_passed(uint64_t number);
  void note_waits_for(const std::shared_ptr<Stream>& other);
  // After a timeout or Ctrl-C, closing does not wait for the work that is queued now: neither
  // here, nor on the streams that this one waits for.
  void give_up();

  bool has_passed(uint64_t number) const { return number <= passed_; }
  bool has_settled(uint64_t number) const { return number <= settled_; }
  // Others may launch on our own streams too. On a borrowed one only our work matters.
  bool must_finish() const { return owned_ || !has_settled(submitted_); }
  bool is_child_of(uint64_t serial) const { return !handle_ || serial_ >= serial; }
  bool is_destroyed() const { return destroyed_; }
  bool is_owned() const { return owned_; }
  bool is_stalled() const { return stalled_; }
  aclrtStream handle() const { return handle_; }
  Context& context() const { return context_; }

  // How many Python objects stand for it. It only grows under books().
  std::atomic<int> names{0};

 private:
  using Turn = std::unique_lock<std::timed_mutex>;

  struct Fence {
    aclrtEvent event;
    uint64_t number;
  };

  struct Launch {
    const char* label;
    uint64_t count;
  };

  Turn take_turn(Clock::time_point deadline);
  Turn admit(const Bound& bound, const std::vector<Access>& accesses, uint64_t count = 1);
  uint64_t record(const Bound& bound, const std::vector<Access>& accesses, const char* label);
  void stall();
  // These need the turn.
  void add_fence(const Bound& bound);
  void check_fences(const Bound& bound);
  void check_progress(const Bound& bound);
  void pass(uint64_t number);
  void settle();
  void prepare_for_capture(const Bound& bound);
  void collect_outcome(const Bound& bound);
  bool finish_suppliers(const Bound& bound, Clock::time_point deadline);

  friend class Capture;
  friend void blame(const std::vector<std::shared_ptr<Stream>>& streams, Failure& fault);
  friend std::vector<std::shared_ptr<Stream>> with_dependents(
      std::vector<std::shared_ptr<Stream>> streams);

  Context& context_;
  const aclrtStream handle_;
  const bool owned_;
  const uint64_t serial_;

  // Held while enqueueing, so that numbers follow the order on the device.
  std::timed_mutex turn_;
  // Queries do not take the turn, and must not meet a destroyed handle either.
  std::shared_mutex handle_in_use_;
  std::deque<Fence> fences_;
  uint64_t fenced_ = 0;
  std::optional<Failure> deferred_;
  std::atomic<uint64_t> stalled_at_{0};
  std::atomic<uint64_t> submitted_{0};
  std::atomic<uint64_t> passed_{0};
  std::atomic<uint64_t> settled_{0};
  std::atomic<uint64_t> first_awaited_{UINT64_MAX};
  HoldOff hold_off_;
  std::atomic<bool> stalled_{false};
  std::atomic<bool> destroyed_{false};
  // They change only under both the turn and books().
  std::shared_ptr<Capture> capture_;
  std::atomic<bool> is_capturing_{false};

  // Guarded by books().
  std::vector<Launch> launches_;
  uint64_t unlisted_launches_ = 0;
  // Another thread can be told of a launch's fault before the launch is recorded.
  std::shared_ptr<const Failure> fault_since_admission_;
  std::vector<std::weak_ptr<Stream>> waits_for_;
  std::vector<std::weak_ptr<Stream>> suppliers_, dependents_;
  // The latest fault, and how much had been submitted by then.
  std::shared_ptr<const Failure> last_fault_;
  uint64_t last_blamed_ = 0;
  std::shared_ptr<Block> workspace_;
};

// Adds the streams whose unsettled work relies on these. Needs books().
std::vector<std::shared_ptr<Stream>> with_dependents(std::vector<std::shared_ptr<Stream>> streams);

// Adds the unsettled launches to the fault's note, and spoils what they wrote.
void blame(const std::vector<std::shared_ptr<Stream>>& streams, Failure& fault);

// A new aclrtEvent behind the stream's work. Null if the stream is closed, and so idle.
std::shared_ptr<void> record_behind(const Bound& bound, Stream& stream);

// Remembers a wait that ran out, for pg_give_up.
void note_waiting_for(const std::vector<std::shared_ptr<Stream>>& streams);

// The stream behind a handle, or for null the context's default stream.
std::shared_ptr<Stream> find_stream(Context& context, pg_handle handle);

}  // namespace pg
