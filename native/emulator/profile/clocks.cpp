#include "profile/clocks.h"

#include "aicore/core.h"

namespace emu::profile {

void PipeClocks::enter_block(std::vector<Slice>* slices) {
  ready_ = done_ = busy_ = {};
  flags_.clear();
  slices_ = slices;
  if (slices) slices->reserve(Launch::kMostSlices);
  latest_slice_.fill(SIZE_MAX);
}

void PipeClocks::work(Pipe pipe, const Time& time, const Line* line, const Time* latency) {
  Time& ready = ready_[int(pipe)];
  ready.wait_for(ready_[int(Pipe::kScalar)]);
  const double start = ready.ns;
  ready.add(time);
  busy_[int(pipe)].add(time);
  if (latency) {
    Time arrival = ready;
    arrival.add(*latency);
    // Like msprof, this counts a pipe as busy while it has a copy under way.
    const double hidden = std::max(done_[int(pipe)].ns - start, 0.0);
    if (latency->ns > hidden) busy_[int(pipe)].add(*latency, 1 - hidden / latency->ns);
    done_[int(pipe)].wait_for(arrival);
  }
  if (!slices_ || slices_->size() == Launch::kMostSlices) return;
  const double end = std::max(ready.ns, done_[int(pipe)].ns);
  size_t& latest = latest_slice_[int(pipe)];
  Slice* const before = latest < slices_->size() ? &(*slices_)[latest] : nullptr;
  const bool continues = before && before->end_ns >= start;
  if (continues && (before->line == line || pipe == Pipe::kScalar))
    return void(before->end_ns = end);
  if (continues) before->end_ns = start;
  latest = slices_->size();
  slices_->push_back({pipe, start, end, line});
}

Time PipeClocks::done(Pipe pipe) const {
  Time time = ready_[int(Pipe::kScalar)];
  for (int each = 1; each < kPipes; ++each) {
    if (pipe != Pipe::kAll && int(pipe) != each) continue;
    time.wait_for(ready_[each]);
    time.wait_for(done_[each]);
  }
  return time;
}

double PipeClocks::wait_for(Pipe waiter, const Time& time) {
  Time& ready = ready_[int(waiter)];
  ready.wait_for(ready_[int(Pipe::kScalar)]);
  return ready.wait_for(time);
}

double PipeClocks::on_event(pyacl::PipeEvent event, Pipe from, Pipe to, int id) {
  using pyacl::PipeEvent;
  if (from >= Pipe::kAll) return wait_for(Pipe::kScalar, done(Pipe::kAll));
  if (event == PipeEvent::kBarrier) return wait_for(from, done(from));
  const Core::Uninterrupted guard(this_core());
  const bool is_token = event == PipeEvent::kRelease || event == PipeEvent::kAcquire;
  Time& flag = flags_[is_token ? Flag{Pipe::kAll, Pipe::kAll, id} : Flag{from, to, id}];
  if (event == PipeEvent::kWait || event == PipeEvent::kAcquire) return wait_for(to, flag);
  flag.wait_for(done(from));
  return 0;
}

}  // namespace emu::profile
