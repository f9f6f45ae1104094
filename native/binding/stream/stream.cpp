#include "stream/stream.h"

#include <utility>

#include "launch/index_check.h"
#include "memory/addresses.h"
#include "stream/capture.h"
#include "stream/faults.h"

namespace pg {
namespace {

constexpr uint64_t kFenceInterval = 256;
// Just short of the shortest device queue, where blocking would ignore Ctrl-C.
constexpr uint64_t kMostInFlight = 2011;

const Stream* last_submitter = nullptr;  // Guarded by state_mutex().

}  // namespace

Stream::Stream(Context& context, aclrtStream handle, bool owned, bool is_ordered)
    : context_(context),
      handle_(handle),
      owned_(owned),
      is_ordered_(is_ordered),
      serial_(pg_next_serial()) {}

uint32_t Stream::last_task() {
  uint32_t task = 0;
  const auto read = [&] { return succeeded(acl.aclrtGetThreadLastTaskId(&task)); };
  if (!read()) read();  // It changes nothing, so it can be repeated whatever the code.
  return task;
}

bool Stream::may_give_out(uint32_t task) const {
  // The submissions without a label since then, and a fence, have had a task each at the most.
  const uint64_t reach = next_number() - last_labelled_ + 1;
  return capture_ || last_labelled_ == 0 || task - last_task_ - 1 < reach;
}

void Stream::find_home(const ContextGuard& guard) {
  if (owned_ || borrowed_in_.exchange(guard.previous()) == guard.previous()) return;
  home_ = find_context_of(guard, context_, handle_);
}

Stream::Turn Stream::wait_for_room(const ContextGuard& guard, uint64_t count) {
  context_.require_alive();
  const auto is_let_in = [&] { return !gate_.is_closed(); };
  if (!is_let_in() && !poll_until(slice_end(), is_let_in)) {
    note_waiting_for({shared_from_this()});
    throw PG_PENDING;
  }
  Turn turn(turn_, std::try_to_lock);
  if (!turn) turn = take_turn(slice_end());
  if (!turn) throw PG_PENDING;
  if (destroyed_) throw PG_CLOSED;
  if (capture_) return turn;

  const auto has_room = [&] {
    const uint64_t in_flight = submitted_ - completed_ + extra_tasks_ + count - 1;
    // An observer's timing events take room in the queue too.
    return in_flight < kMostInFlight / 4 || (in_flight < kMostInFlight && !is_observed());
  };
  const auto makes_room = [&] {
    fences_.empty() ? check_progress(guard) : check_fences(guard);
    return has_room();
  };
  if (!has_room() && !poll_until(slice_end(), makes_room)) {
    watch_for_faults();
    note_waiting_for({shared_from_this()});
    throw PG_PENDING;
  }
  if (id_ == -2) {
    int32_t id = -1;
    try_twice(acl.aclrtStreamGetId, handle_, &id);
    id_ = id;
  }
  return turn;
}

// Another stream's turn is taken only without our own, or two that wait for each other would stop.
Stream::Turn Stream::admit(const ContextGuard& guard, const std::vector<Access>& accesses,
                           uint64_t count, int traits) {
  const bool is_ordered = is_ordered_ || (traits & kAlwaysOrdered);
  // What other threads queue between the two rounds has no order with this work anyway.
  for (bool is_first_round = true;; is_first_round = false) {
    Turn turn = wait_for_room(guard, count);
    if (const auto capture = capture_) {
      if (!is_first_round || !is_ordered || accesses.empty() || (traits & kGraph)) return turn;
      turn.unlock();
      capture->order(guard, *this, accesses);
      continue;
    }
    std::unique_lock lock(state_mutex());
    if (!(traits & kGraph)) {
      for (const Access& access : accesses) access.require_unspoiled();
    }
    if (is_anyone_capturing()) require_no_captured_inputs(*this, accesses);
    const Conflicts conflicts = examine(accesses, is_ordered);
    if (conflicts.empty() || !is_first_round) {
      outcome.fault_since_admission = nullptr;
      admitted_.store(submitted_ + 1, std::memory_order_relaxed);
      return turn;
    }
    lock.unlock();
    turn.unlock();
    for (const auto& [source, number] : conflicts) wait_for(guard, source, number);
  }
}

uint64_t Stream::record(const ContextGuard& guard, const std::vector<Access>& accesses,
                        const char* label, uint32_t task, int traits) {
  if (exposed_blocks.load(std::memory_order_relaxed) && !(traits & kGraph)) {
    pass_on_addresses(accesses);
  }
  if (capture_) {
    capture_->note(*this, accesses, label, traits);
    return 0;
  }
  if (label) std::tie(last_labelled_, last_task_) = std::pair(next_number(), task);
  std::unique_lock lock(state_mutex());
  const uint64_t number = submitted_ + 1;
  submitted_.store(number, std::memory_order_release);
  for (const Access& access : accesses) {
    access.note(*this, number);
    if (!access.may_write()) continue;
    if (!(traits & kGraph)) ++access.block->version;
    if (access.block->is_pinned()) outcome.last_download = number;
    if (const auto& fault = outcome.fault_since_admission) {
      access.block->extent().spoil(*this, number - 1, {number, number}, fault);
    }
  }
  const Numbers reads = std::exchange(outcome.reads, {});
  if (label) outcome.history.add(number, traits & kUnlisted ? nullptr : label, task, reads);
  if (label && std::exchange(last_submitter, this) != this) ++stream_switches;
  if (traits & kIndexed) outcome.history.has_gather = true;
  if (traits & kOpaque) last_opaque_ = number;
  lock.unlock();
  if (number - std::max<uint64_t>(looked_back_at_, synchronized_) >= kFenceInterval)
    look_back(guard);
  return number;
}

// Keeps what a stream holds within bounds if nobody ever waits for it.
void Stream::look_back(const ContextGuard& guard) {
  looked_back_at_ = submitted_;
  add_fence(guard);
  try {
    const std::lock_guard alone(context_.judging);
    read_index_checks(guard, *this, completed_);
  } catch (const Failure&) {
    // The next wait tries again.
  }
  const std::lock_guard lock(state_mutex());
  locate_faults(outcome);
}

void Stream::end_synchronization() {
  complete(submitted_);
  completed_fence_ = {};
  spare_events_.clear();
  first_awaited_ = UINT64_MAX;
  gate_.open();
  stalled_ = false;
  std::shared_ptr<Block> released_after_unlocking;
  const std::lock_guard lock(state_mutex());
  synchronized_ = outcome.judged = submitted_;
  outcome.history.clear();
  outcome.dependencies.clear();
  outcome.faults.clear();
  outcome.has_lost_faults = false;
  outcome.reads = {};
  // They stay, since another thread may be between such a wait and the work that needs it.
  for (Wait& wait : waits_) wait.is_over = true;
  released_after_unlocking.swap(workspace_);
}

Access Stream::workspace(size_t bytes) {
  std::unique_lock lock(state_mutex());
  std::shared_ptr<Block> block = workspace_;
  lock.unlock();
  if (!block || block->bytes() < bytes) {
    block = nullptr;
    release_workspace();
    block = context_.device_pool.allocate(bytes, this);
    std::shared_ptr<Block> replaced = block;
    lock.lock();
    if (!destroyed_) replaced.swap(workspace_);
    lock.unlock();
  }
  return Access::of(std::move(block), bytes, Mode::kScratch);
}

void Stream::release_workspace() {
  std::shared_ptr<Block> released_after_unlocking;
  const std::lock_guard lock(state_mutex());
  released_after_unlocking.swap(workspace_);
}

bool Stream::destroy(const ContextGuard&, bool only_if_synchronized) {
  const Turn turn(turn_);
  if (capture_ || (only_if_synchronized && !is_synchronized(submitted_))) return false;
  {
    const std::lock_guard nobody_is_querying(handle_in_use_);
    const std::lock_guard lock(state_mutex());
    if (only_if_synchronized && !owned_ && names > 0) return false;  // Borrowed again meanwhile.
    if (destroyed_.exchange(true)) return true;
    context_.forget(*this);
  }
  if (owned_ || !handle_) {
    const std::lock_guard lock(watching_);
    end_watch();
  }
  if (owned_) release(acl.aclrtDestroyStream, handle_);
  drop_index_checks(*this);
  end_synchronization();
  return true;
}

}  // namespace pg
