#include "stream.h"

#include "capture.h"

namespace pg {
namespace {

constexpr uint64_t kFenceInterval = 256;
// Just short of the shortest device queue, where blocking would ignore Ctrl-C.
constexpr uint64_t kMostInFlight = 2011;
constexpr size_t kMostListedLaunches = 32;

}  // namespace

Stream::Stream(Context& context, aclrtStream handle, bool owned)
    : context_(context), handle_(handle), owned_(owned), serial_(pg_next_serial()) {}

Stream::Turn Stream::take_turn(Clock::time_point deadline) {
  Turn turn(turn_, std::try_to_lock);
  // The system clock, because thread sanitizers do not know the steady variant.
  if (!turn)
    (void)turn.try_lock_until(std::chrono::system_clock::now() + (deadline - Clock::now()));
  return turn;
}

Stream::Turn Stream::admit(const Bound& bound, const std::vector<Access>& accesses,
                           uint64_t count) {
  context_.require_alive();
  const auto is_let_in = [&] { return !hold_off_.is_on(); };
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
    const uint64_t in_flight = submitted_ - passed_ + fences_.size() + count - 1;
    // An observer's timing events take room in the queue too.
    return in_flight < kMostInFlight / 4 || (in_flight < kMostInFlight && !is_observed());
  };
  const auto makes_room = [&] {
    fences_.empty() ? check_progress(bound) : check_fences(bound);
    return has_room();
  };
  if (!has_room() && !poll_until(slice_end(), makes_room)) {
    note_waiting_for({shared_from_this()});
    throw PG_PENDING;
  }
  const std::lock_guard lock(books());
  for (const Access& access : accesses) {
    if (access.mode == Mode::kRead) access.block->require_unspoiled(access.region);
  }
  if (is_anyone_capturing()) require_no_captured_inputs(accesses);
  fault_since_admission_ = nullptr;
  return turn;
}

uint64_t Stream::record(const Bound& bound, const std::vector<Access>& accesses,
                        const char* label) {
  if (capture_) {
    capture_->note(*this, accesses, label);
    return 0;
  }
  const auto self = shared_from_this();
  std::unique_lock lock(books());
  const uint64_t number = ++submitted_;
  for (const Access& access : accesses) {
    access.block->note_use(self, number, access.mode, access.region);
    if (fault_since_admission_) access.block->spoil(*this, fault_since_admission_);
  }
  if (label) {
    const auto same = std::find_if(launches_.begin(), launches_.end(),
                                   [&](const Launch& launch) { return launch.label == label; });
    if (same != launches_.end()) {
      ++same->count;
    } else if (launches_.size() < kMostListedLaunches) {
      launches_.push_back({label, 1});
    } else {
      ++unlisted_launches_;
    }
  }
  lock.unlock();
  if (number - std::max<uint64_t>(fenced_, passed_) >= kFenceInterval) add_fence(bound);
  return number;
}

void Stream::settle() {
  pass(submitted_);
  first_awaited_ = UINT64_MAX;
  hold_off_.end();
  stalled_ = false;
  std::shared_ptr<Block> released_after_unlocking;
  const std::lock_guard lock(books());
  settled_ = submitted_.load();
  launches_.clear();
  waits_for_.clear();
  suppliers_.clear();
  dependents_.clear();
  unlisted_launches_ = 0;
  released_after_unlocking.swap(workspace_);
}

Access Stream::workspace(size_t bytes) {
  std::unique_lock lock(books());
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
  return {std::move(block), {0, static_cast<int64_t>(bytes), {}}, 1, Mode::kScratch};
}

void Stream::release_workspace() {
  std::shared_ptr<Block> released_after_unlocking;
  const std::lock_guard lock(books());
  released_after_unlocking.swap(workspace_);
}

bool Stream::destroy(const Bound&, bool only_if_settled) {
  const Turn turn(turn_);
  if (capture_ || (only_if_settled && !has_settled(submitted_))) return false;
  {
    const std::lock_guard nobody_is_querying(handle_in_use_);
    const std::lock_guard lock(books());
    if (only_if_settled && !owned_ && names > 0) return false;  // Borrowed again meanwhile.
    if (destroyed_.exchange(true)) return true;
    context_.forget(*this);
  }
  if (owned_) release(acl.aclrtDestroyStream, handle_);
  settle();
  return true;
}

}  // namespace pg
