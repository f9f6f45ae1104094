#include "check/order.h"

#include <algorithm>

#include "check/footprint.h"

namespace emu::check {
namespace {

// Beyond this, what a block learns also counts for its last few phases, which can hide a race.
constexpr size_t kLongestHistory = 1 << 14;
// Most small stores are data, so only a block's first ones can be flags without a flush.
constexpr uint32_t kMostOffers = 1024;

}  // namespace

bool LaunchOrder::is_over_before(const Span& earlier, const Span& later) const {
  const auto history = histories_.find(later.actor.block);
  if (history == histories_.end()) return false;
  const auto next =
      std::partition_point(history->second.begin(), history->second.end(),
                           [&](const Knowledge& k) { return k.phase <= later.phase; });
  return next != history->second.begin() &&
         next[-1].over.covers(Moment{uint64_t(earlier.actor.block), earlier.phase});
}

bool LaunchOrder::orders(const Span& one, const Span& other) const {
  return one.actor.block == other.actor.block || is_over_before(one, other) ||
         is_over_before(other, one);
}

bool LaunchOrder::is_meeting_place(const Span& span) const {
  return std::any_of(meeting_places_.begin(), meeting_places_.end(), [&](const auto& place) {
    return place.first < span.end && span.begin < place.first + place.second;
  });
}

void LaunchOrder::clear() {
  signals_.clear();
  histories_.clear();
  meeting_places_.clear();
}

void BlockOrder::enter_block(LaunchOrder& launch, uint32_t block, bool has_flags) {
  launch_ = &launch;
  block_ = block;
  has_flags_ = has_flags;
  phase_ = offers_ = loops_ = 0;
  has_accessed_ = has_data_ = has_accessed_since_receiving_ = false;
  has_polled_ = false;
  known_ = {};
  history_.clear();
  fetched_ = {};
  polled_count_ = flushed_ = offered_ = 0;
}

void BlockOrder::leave_block() {
  if (history_.empty()) return;
  const std::lock_guard lock(launch_->mutex_);
  launch_->histories_[block_] = std::move(history_);
}

void BlockOrder::start_phase(uint32_t phase) {
  if (has_accessed_) known_.join(SharedClock(Moment{block_, phase_}));
  footprint_.set_phase(phase_ = phase);
  has_accessed_ = has_data_ = false;
  offered_ = 0;
}

void BlockOrder::publish(LaunchOrder::Key key, bool includes_this_phase) {
  const std::lock_guard lock(launch_->mutex_);
  Knowledge& signal = launch_->signals_[key];
  signal.phase = std::max(signal.phase, phase_);
  signal.over.join(known_);
  if (includes_this_phase) signal.over.join(SharedClock(Moment{block_, phase_}));
}

void BlockOrder::take_in(LaunchOrder::Key key) {
  Knowledge signal;
  {
    const std::lock_guard lock(launch_->mutex_);
    const auto found = launch_->signals_.find(key);
    if (found == launch_->signals_.end()) return;
    signal = found->second;
  }
  if (known_.covers(signal.over)) return;
  start_phase(std::max(phase_, signal.phase) + 1);
  known_.join(signal.over);
  const bool is_needed = has_accessed_since_receiving_ && history_.size() < kLongestHistory;
  if (history_.empty() || is_needed) history_.push_back({phase_, {}});
  history_.back().over = known_;
  has_accessed_since_receiving_ = false;
}

void BlockOrder::receive_polled() {
  const Shield shield;
  while (polled_count_) take_in(flag_at(polled_[--polled_count_]));
}

void BlockOrder::send(const void* signal, uint32_t round) {
  const Shield shield;
  receive_polled();
  if (has_accessed_) start_phase(phase_ + 1);
  publish({number_of(signal), round}, false);
}

void BlockOrder::receive(const void* signal, uint32_t round) {
  const Shield shield;
  take_in({number_of(signal), round});
}

void BlockOrder::add_meeting_place(pyacl::Range place) {
  const Shield shield;
  const std::lock_guard lock(launch_->mutex_);
  size_t& bytes = launch_->meeting_places_[number_of(place.start)];
  bytes = std::max(bytes, place.bytes);
}

void BlockOrder::raise_flag(const void* address) {
  if (!has_flags_) return;
  const Shield shield;
  if (has_data_) start_phase(phase_ + 1);
  if (phase_) publish(flag_at(line_of(address)), false);
}

// The phase goes on within the cache line, since ending it would keep spans from merging.
void BlockOrder::offer_flag(const void* address) {
  if (!has_flags_ || offers_ == kMostOffers || offered_ == line_of(address)) return;
  const Shield shield;
  ++offers_;
  offered_ = line_of(address);
  publish(flag_at(offered_), true);
}

// A flag says nothing about what its block writes later.
void BlockOrder::close_offer() {
  const Shield shield;
  start_phase(phase_ + 1);
}

void BlockOrder::poll(const void* address) {
  has_polled_ = true;
  const auto end = polled_.begin() + polled_count_;
  if (!has_flags_ || std::find(polled_.begin(), end, line_of(address)) != end) return;
  if (polled_count_ == polled_.size()) receive_polled();
  polled_[polled_count_++] = line_of(address);
}

void BlockOrder::flush(const void* address) {
  flushed_ = address ? line_of(address) : kAllLines;
  if (!has_flags_ || !has_data_) return;
  const Shield shield;
  start_phase(phase_ + 1);
  if (address && offers_ == kMostOffers) publish(flag_at(flushed_), false);
}

}  // namespace emu::check
