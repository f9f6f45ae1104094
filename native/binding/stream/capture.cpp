#include "stream/capture.h"

#include <utility>

#include "stream/background_wait.h"

namespace pg {
namespace {

[[noreturn]] void refuse_ended() {
  refuse_for_capture(ACL_ERROR_RT_EVENT_CAPTURED, "the capture has ended meanwhile");
}

}  // namespace

std::vector<std::shared_ptr<Capture>>& Capture::active() {
  return immortal<std::vector<std::shared_ptr<Capture>>>();
}

// A capturing stream cannot be queried, so only a fence tells when its earlier work has completed.
void Stream::prepare_for_capture(const ContextGuard& guard) {
  check_progress(guard);
  if (!has_completed(submitted_) && fenced_ < submitted_) add_fence(guard);
}

std::shared_ptr<Capture> Stream::capture() const {
  if (!is_capturing_) return nullptr;
  const std::lock_guard lock(state_mutex());
  return capture_;
}

// The stream counts as capturing before ACL is told, so that no query comes between.
template <class Call>
void Capture::join(const ContextGuard& guard, Stream& stream, Call&& call) {
  stream.prepare_for_capture(guard);
  {
    const std::shared_lock no_device_synchronisation(stream.context().outcomes);
    const std::lock_guard nobody_is_querying(stream.handle_in_use_);
    const std::lock_guard lock(state_mutex());
    if (is_ending_) refuse_ended();
    if (lane_of(stream) == lanes_.size()) lanes_.push_back({stream.shared_from_this(), {}});
    for (Lane& lane : lanes_) lane.progress.resize(lanes_.size());
    stream.capture_ = shared_from_this();
    stream.is_capturing_ = true;
  }
  // A synchronisation that reached ACL only after the call would break the capture.
  if (const auto watch = stream.latest_watch()) watch->ends_by(slice_end());
  stream.release_workspace();
  try {
    call();
  } catch (...) {
    leave(stream);
    throw;
  }
}

void Capture::leave(Stream& stream) {
  stream.release_workspace();  // It is the graph's.
  const std::lock_guard lock(state_mutex());
  stream.capture_ = nullptr;
  stream.is_capturing_ = false;
}

std::shared_ptr<Capture> Capture::begin(const ContextGuard& guard,
                                        const std::shared_ptr<Stream>& origin) {
  if (!origin->handle()) {
    refuse_for_capture(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                       "the default stream cannot capture; create a Stream, and capture that");
  }
  const auto capture = std::make_shared<Capture>(origin->context());
  const Stream::Turn turn = origin->admit(guard, {});
  origin->require_no_capture("another one cannot begin on it");
  // Any other mode would have ACL ban the copies of other threads, or tie the end to this one.
  capture->home_ = capture->graph_->home = origin->home();
  capture->join(guard, *origin, [&] {
    const InContext at_home(origin->home());
    PG_CHECK(aclmdlRICaptureBegin, origin->handle(), ACL_MODEL_RI_CAPTURE_MODE_RELAXED);
  });
  const std::lock_guard lock(state_mutex());
  active().push_back(capture);
  ++capture_count;
  return capture;
}

std::shared_ptr<Graph> Capture::end() {
  std::unique_lock lock(state_mutex());
  if (std::exchange(is_ending_, true)) return nullptr;
  lock.unlock();
  std::vector<Stream::Turn> turns;
  std::vector<Stream*> streams;
  for (const Lane& lane : lanes_) {
    turns.emplace_back(lane.stream->turn_);
    if (lane.stream->capture_.get() == this) streams.push_back(lane.stream.get());
  }
  bool is_joined = true;
  for (size_t lane = 0; lane < lanes_.size(); ++lane) {
    is_joined = is_joined && has_seen(0, lane, lanes_[lane].progress[lane]);
  }

  std::exception_ptr failure;
  try {
    graph_->handle = end_on_device(ContextGuard(context_), streams);
  } catch (...) {
    failure = std::current_exception();
  }
  for (Stream* stream : streams) leave(*stream);
  turns.clear();

  lock.lock();
  auto graph = std::move(graph_);
  active().erase(std::find(active().begin(), active().end(), shared_from_this()));
  --capture_count;
  lock.unlock();
  if (is_joined && !failure) {
    graph->summarise();
    return graph;
  }
  Graph::retire(std::move(graph));
  if (failure) std::rethrow_exception(failure);
  refuse_for_capture(ACL_ERROR_RT_STREAM_UNJOINED,
                     "a stream joined the capture, and nothing waits for its last work. End the "
                     "block with stream.wait_stream(that_stream)");
}

// Every stream is led back in any case, so that ACL ends the capture in the ordinary way.
aclmdlRI Capture::end_on_device(const ContextGuard&, const std::vector<Stream*>& streams) {
  const aclrtStream origin = streams.front()->handle();
  const InContext at_home(streams.front()->home());
  aclmdlRI handle = nullptr;
  try {
    for (auto side = streams.begin() + 1; side != streams.end(); ++side) {
      const auto event = new_event();
      PG_CHECK(aclrtRecordEvent, event.get(), (*side)->handle());
      PG_CHECK(aclrtStreamWaitEvent, origin, event.get());
    }
    PG_CHECK(aclmdlRICaptureEnd, origin, &handle);
    return handle;
  } catch (const Failure&) {
    // The streams may still be capturing.
    if (succeeded(acl.aclmdlRICaptureEnd(origin, &handle))) release(acl.aclmdlRIDestroy, handle);
    throw;
  }
}

void Capture::note(const Stream& stream, const std::vector<Access>& accesses, const char* label,
                   int traits) {
  if (!label) return;
  GraphTask task = GraphTask::of(stream, accesses, label);
  const std::lock_guard lock(state_mutex());
  graph_->tasks->push_back(std::move(task));
  const size_t lane = lane_of(stream);
  const uint64_t launch = ++lanes_[lane].progress[lane];
  auto& labels = graph_->labels;
  const bool is_listed = std::count(labels.begin(), labels.end(), label);
  if (!is_listed && !(traits & kUnlisted)) labels.push_back(label);
  graph_->traits |= traits & (kOpaque | kIndexed);
  // A task reads what was there before it, so its own writes must not hide its inputs.
  std::vector<Access> reads_first = accesses;
  std::stable_partition(reads_first.begin(), reads_first.end(),
                        [](const Access& access) { return access.mode != Mode::kWrite; });
  for (const Access& access : reads_first) {
    if (access.may_write()) ++access.block->version;
    const auto [first, last] = visits_.equal_range(access.block.get());
    const auto same = std::find_if(first, last, [&](const auto& entry) {
      const Access& known = graph_->accesses[entry.second.access];
      return entry.second.lane == lane && known.mode == access.mode &&
             known.is_opaque == access.is_opaque && known.region == access.region;
    });
    if (same != last) {
      same->second.launch = launch;
    } else {
      graph_->accesses.push_back(access);
      visits_.insert({access.block.get(), {graph_->accesses.size() - 1, lane, launch}});
    }
  }
}

CapturedRecord Capture::record(const Stream& stream, aclrtEvent event) {
  PG_CHECK(aclrtRecordEvent, event, stream.handle());
  const std::lock_guard lock(state_mutex());
  return {weak_from_this(), lanes_[lane_of(stream)].progress};
}

void Capture::wait(const ContextGuard& guard, Stream& stream, aclrtEvent event,
                   const Progress& progress) {
  const auto call = [&] { PG_CHECK(aclrtStreamWaitEvent, stream.handle(), event); };
  if (!stream.handle()) {
    refuse_for_capture(ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT,
                       "the default stream cannot join a capture; create a Stream");
  }
  if (stream.capture_ && stream.capture_.get() != this) {
    refuse_for_capture(ACL_ERROR_STREAM_CAPTURE_CONFLICT,
                       "a stream cannot wait for work that is in another capture than its own");
  }
  if (stream.home() != home_) {
    refuse_for_capture(ACL_ERROR_RT_STREAM_CONTEXT,
                       "a stream cannot join a capture that began in another context");
  }
  stream.capture_ ? call() : join(guard, stream, call);
  const std::lock_guard lock(state_mutex());
  Progress& own = lanes_[lane_of(stream)].progress;
  for (size_t lane = 0; lane < progress.size(); ++lane) {
    own[lane] = std::max(own[lane], progress[lane]);
  }
}

void Capture::order(const ContextGuard& guard, Stream& waiter, Stream& source) {
  const auto event = new_event();
  Progress progress;
  source.submit(guard, {}, nullptr, [&] {
    if (source.capture_.get() != this) refuse_ended();
    progress = record(source, event.get()).progress;
  });
  waiter.submit(guard, {}, nullptr, [&] { wait(guard, waiter, event.get(), progress); });
}

void Capture::order(const ContextGuard& guard, Stream& waiter,
                    const std::vector<Access>& accesses) {
  std::set<std::shared_ptr<Stream>> sources;
  std::unique_lock lock(state_mutex());
  if (is_ending_) refuse_ended();
  const size_t lane = lane_of(waiter);
  for (const Access& access : accesses) {
    for_each_overlap(access, [&](const Visit& visit, const Access& earlier) {
      if (access.mode == Mode::kRead && earlier.mode == Mode::kRead) return;
      if (!has_seen(lane, visit.lane, visit.launch)) sources.insert(lanes_[visit.lane].stream);
    });
  }
  lock.unlock();
  for (const auto& source : sources) order(guard, waiter, *source);
}

void Capture::keep(std::shared_ptr<void> object) {
  const std::lock_guard lock(state_mutex());
  if (graph_) graph_->kept.insert(object);
}

std::shared_ptr<Graph> Capture::graph() const {
  const std::lock_guard lock(state_mutex());
  return is_ending_ ? nullptr : graph_;
}

bool Capture::is_open() const {
  const std::lock_guard lock(state_mutex());
  return !is_ending_;
}

bool Capture::began_on(const Stream& stream) const {
  const std::lock_guard lock(state_mutex());
  return lane_of(stream) == 0;
}

std::shared_ptr<void> Capture::new_event() {
  aclrtEvent handle = nullptr;
  PG_CHECK(aclrtCreateEventExWithFlag, &handle, ACL_EVENT_SYNC);

  const std::shared_ptr<void> event(handle, [context = &context_](aclrtEvent doomed) {
    if (context->is_open()) release(acl.aclrtDestroyEvent, doomed);
  });
  keep(event);
  return event;
}

size_t Capture::lane_of(const Stream& stream) const {
  const auto is_its = [&](const Lane& lane) { return lane.stream.get() == &stream; };
  return std::find_if(lanes_.begin(), lanes_.end(), is_its) - lanes_.begin();
}

bool Capture::has_seen(size_t lane, size_t other, uint64_t launch) const {
  return lane < lanes_.size() && lanes_[lane].progress[other] >= launch;
}

}  // namespace pg
