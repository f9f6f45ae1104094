#include "profile/warps.h"

#include <algorithm>

#include "aicore/core.h"

namespace emu::profile {
namespace {

// UB has 32 subbanks of 8 bytes for SIMT threads.
constexpr uintptr_t kSubbankBytes = 8, kSubbanks = 32;

}  // namespace

void Warps::start_threads(const Costs& costs, uint32_t count) {
  costs_ = &costs;
  threads_ = count;
  thread_ = UINT32_MAX;
  has_work_ = true;
  const Core::Uninterrupted guard(this_core());
  lines_[nullptr].counters.simt_warps += (count + kLanes - 1) / kLanes;
}

void Warps::turn_to(uint32_t thread) {
  if (thread < thread_ || thread / kLanes != thread_ / kLanes) flush();
  for (Site& site : sites_) site.of_lane = 0;
  most_lane_rounds_ = std::max(most_lane_rounds_, std::exchange(lane_rounds_, 0));
  is_in_round_ = false;
  thread_ = thread;
}

Warps::Site& Warps::site_of(const Place& place) {
  // A loop goes through its places in order.
  for (size_t tried = 0; tried < sites_.size(); ++tried) {
    if (sites_[latest_site_].place == place) return sites_[latest_site_];
    if (++latest_site_ == sites_.size()) latest_site_ = 0;
  }
  const Core::Uninterrupted guard(this_core());
  latest_site_ = sites_.size();
  return sites_.emplace_back(Site{place, 0, 0, 0, {}});
}

bool Warps::is_ahead(const Place& place, uint32_t thread) {
  if (thread != thread_) turn_to(thread);
  return site_of(place).of_lane == kMostAhead;
}

void Warps::access(const Place& place, uint32_t thread, const void* address) {
  has_work_ = true;
  // A lane that is alone in its warp comes back to the same full table.
  if (is_ahead(place, thread)) flush();
  Site& site = site_of(place);
  if (site.of_lane == site.requests.size()) {
    const Core::Uninterrupted guard(this_core());
    site.requests.emplace_back();
  }
  Request& request = site.requests[site.of_lane];
  if (site.of_lane++ == site.of_warp) request.count = 0, ++site.of_warp;
  request.addresses[request.count++] = reinterpret_cast<uintptr_t>(address);

  if (place.is_ub || !place.is_awaited) return void(is_in_round_ = false);
  if (!is_in_round_ || site.latest_round == round_) ++round_, lane_rounds_ += place.pieces;
  site.latest_round = round_;
  is_in_round_ = place.kind == pyacl::Access::kRead;
}

void Warps::on_barrier(const Line* line) {
  const Core::Uninterrupted guard(this_core());
  ++lines_[line].counters.barriers;
  issuing_.add(*costs_, Cost::warp_request, (threads_ + kLanes - 1) / kLanes);
}

void Warps::flush() {
  if (thread_ == UINT32_MAX) return;
  const Core::Uninterrupted guard(this_core());
  for (Site& site : sites_) {
    if (!site.of_warp) continue;
    LineProfile& line = lines_[site.place.line];
    for (uint32_t i = 0; i < site.of_warp; ++i) issue(site.place, site.requests[i], line);
    site.of_lane = site.of_warp = 0;
  }
  rounds_[thread_ / kLanes] += std::max(most_lane_rounds_, lane_rounds_);
  most_lane_rounds_ = lane_rounds_ = 0;
}

void Warps::issue(const Place& place, Request& request, LineProfile& line) {
  Counters& counters = line.counters;
  uintptr_t *const begin = request.addresses, *const end = begin + request.count;
  if (!std::is_sorted(begin, end)) std::sort(begin, end);
  const bool is_atomic = place.kind == pyacl::Access::kAtomic;
  const double before = issuing_.ns;
  issuing_.add(*costs_, Cost::warp_request, place.pieces);
  (place.is_ub ? counters.simt_ub_requests : counters.simt_gm_requests) += 1;
  counters.simt_active_lanes += request.count;
  counters.simt_divergent_requests +=
      request.count < std::min(kLanes, threads_ - thread_ / kLanes * kLanes);
  if (is_atomic) (place.is_ub ? counters.ub_atomics : counters.gm_atomics) += request.count;
  ++requests_;
  active_lanes_ += request.count;

  if (place.is_ub) {
    // Lanes may share a word. Atomics take a turn for each lane, wherever it aims.
    uint32_t uses[kSubbanks] = {}, turns = 1;
    if (is_atomic) issuing_.add(*costs_, Cost::ub_turn, request.count);
    for (const uintptr_t* lane = begin; lane != end && !is_atomic; ++lane) {
      const uintptr_t word = *lane / kSubbankBytes;
      if (lane != begin && lane[-1] / kSubbankBytes == word) continue;
      turns = std::max(turns, ++uses[word % kSubbanks]);
    }
    counters.ub_bank_conflicts += (turns - 1) * place.pieces;
    const double without = issuing_.ns;
    issuing_.add(*costs_, Cost::ub_turn, (turns - 1) * place.pieces);
    line.conflict_ps += LineProfile::picoseconds(issuing_.ns - without);
  } else {
    uint32_t transactions = 0;
    uintptr_t next = 0;
    for (const uintptr_t* lane = begin; lane != end; ++lane) {
      const uintptr_t stop = *lane + place.bytes;
      for (uintptr_t at = std::max(next, *lane); at < stop; at = next, ++transactions) {
        next = (at / kLineBytes + 1) * kLineBytes;
        traffic_.access(reinterpret_cast<const void*>(at), 1, place.kind != pyacl::Access::kRead,
                        true);
      }
    }
    counters.simt_gm_transactions += transactions;
    counters.simt_gm_bytes += request.count * place.bytes;
    issuing_.add(*costs_, Cost::transaction, transactions * place.pieces);
  }
  line.busy_ps[int(Pipe::kVector)] += LineProfile::picoseconds(issuing_.ns - before);
}

Time Warps::take_time(uint64_t operations) {
  flush();
  // An operation takes its warp's time however few lanes are active.
  const double lanes = requests_ ? double(active_lanes_) / requests_ : std::min(threads_, kLanes);
  issuing_.add(*costs_, Cost::warp_operation, operations / lanes);
  Time waiting;
  waiting.add(*costs_, Cost::load_latency, *std::max_element(rounds_.begin(), rounds_.end()));
  const Time time = overlapped(std::exchange(issuing_, {}), waiting);
  rounds_ = {};
  requests_ = active_lanes_ = 0;
  thread_ = UINT32_MAX;
  has_work_ = false;
  return time;
}

}  // namespace emu::profile
