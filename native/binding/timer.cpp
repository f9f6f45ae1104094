// The observer behind benchmark(): how long the device takes over one call, with few events.
#include <map>
#include <thread>
#include <utility>

#include "observer.h"

namespace pg {
namespace {

constexpr size_t kMostPendingStamps = 64;

class Timer final : public Observer {
 public:
  explicit Timer(std::shared_ptr<Stream> only) : only_(std::move(only)) {}
  ~Timer() override { listen(false); }

  void start() override {
    {
      const std::lock_guard lock(observing());
      for (auto entry = tracks_.begin(); entry != tracks_.end();) {
        Track& track = entry->second;
        track.restart();
        const bool stays = (only_ || track.expected) && !track.stamps.stream->is_destroyed();
        entry = stays ? std::next(entry) : tracks_.erase(entry);
      }
      has_missed_work_ = false;
      host_start_ = INFINITY;
      host_end_ = -INFINITY;
      thread_ = std::this_thread::get_id();
    }
    listen(true);
    if (only_) mark(*only_);
    const std::lock_guard lock(observing());
    overhead_ = 0;
  }

  void stop() override {
    std::vector<std::shared_ptr<Stream>> unfinished;
    {
      const std::lock_guard lock(observing());
      thread_ = {};
      for (auto& [stream, track] : tracks_) {
        if (only_ || track.is_open) unfinished.push_back(track.stamps.stream);
      }
    }
    for (const auto& stream : unfinished) {
      if (!stream->is_destroyed()) mark(*stream);
    }
    listen(false);
  }

  void before(const Submission& submission) override {
    if (!concerns(submission)) return;
    Track& track = tracks_.try_emplace(&submission.stream, submission.stream).first->second;
    if (track.first != Stamps::kNone && track.stamps.pending() < kMostPendingStamps) return;
    const Overhead counted(*this);
    if (track.first == Stamps::kNone) {
      track.first = track.stamps.add(submission.bound);
      if (track.first == Stamps::kNone && !is_capturing(submission.bound, submission.stream))
        has_missed_work_ = true;
    } else if (track.count % kMostPendingStamps == 0) {
      track.stamps.collect(submission.bound);
    }
  }

  // An event behind every launch would slow a run of short ones. So those that the previous call
  // had more work behind get none.
  void after(const Submission& submission) override {
    const auto entry = tracks_.find(&submission.stream);
    if (!concerns(submission) || entry == tracks_.end()) return;
    Track& track = entry->second;
    if (track.first == Stamps::kNone) return;
    track.is_open = !is_mark(submission) && ++track.count < track.expected;
    if (track.is_open) return;
    const Overhead counted(*this);
    track.close(submission.bound);
  }

  // A stream that is closed in the call can get no mark afterwards.
  void on_idle(const Bound& bound, Stream& stream) override {
    const auto entry = tracks_.find(&stream);
    if (entry != tracks_.end() && entry->second.is_open) entry->second.close(bound);
  }

  void on_host(const HostSpan& span, const Outline&) override {
    if (only_ || !span.block) return;
    host_start_ = std::min(host_start_, microseconds(span.start));
    host_end_ = microseconds();
  }

  std::vector<Stamps*> clocks() override {
    std::vector<Stamps*> all;
    for (auto& [stream, track] : tracks_) {
      if (track.first != Stamps::kNone) all.push_back(&track.stamps);
    }
    return all;
  }

  // [microseconds from the first start to the last end, the host's in our events]
  std::string report() override {
    double start = host_start_, end = host_end_;
    bool is_whole = !has_missed_work_;
    for (const auto& [stream, track] : tracks_) {
      if (track.first == Stamps::kNone) continue;
      const double length = track.stamps.time(track.last) - track.stamps.time(track.first);
      is_whole = is_whole && !std::isnan(length);
      start = std::min(start, track.stamps.origin());
      end = std::max(end, track.stamps.origin() + length);
    }
    return "[" + json_number(is_whole ? std::max(end - start, 0.0) : NAN) + "," +
           json_number(overhead_) + "]";
  }

 private:
  struct Track {
    explicit Track(Stream& stream) : stamps(stream) {}

    void restart() {
      stamps.clear();
      first = last = Stamps::kNone;
      is_open = false;
      expected = std::exchange(count, 0);
    }

    void close(const Bound& bound) {
      last = stamps.add(bound);
      is_open = last == Stamps::kNone;
    }

    Stamps stamps;
    int64_t first = Stamps::kNone;
    int64_t last = Stamps::kNone;
    bool is_open = false;  // Work lies behind the last stamp.
    uint64_t count = 0;
    uint64_t expected = 0;
  };

  // Keeps a scope out of the host's time.
  struct Overhead {
    explicit Overhead(Timer& timer) : timer(timer) {}
    ~Overhead() {
      if (std::this_thread::get_id() == timer.thread_) timer.overhead_ += microseconds() - start;
    }

    Timer& timer;
    const double start = microseconds();
  };

  // An empty submission, which gets a stamp.
  void mark(Stream& stream) {
    stream.submit(Bound(stream.context()), no_accesses_, nullptr, [] {});
  }
  bool is_mark(const Submission& submission) const { return &submission.accesses == &no_accesses_; }

  bool concerns(const Submission& submission) const { return !only_ || is_mark(submission); }

  const std::shared_ptr<Stream> only_;
  const std::vector<Access> no_accesses_;
  std::map<const Stream*, Track> tracks_;
  double host_start_ = INFINITY;  // Of synchronous copies, which no event can time.
  double host_end_ = -INFINITY;
  double overhead_ = 0;
  bool has_missed_work_ = false;
  std::thread::id thread_;
};

}  // namespace

std::shared_ptr<Observer> make_timer(std::shared_ptr<Stream> only) {
  return std::make_shared<Timer>(std::move(only));
}

}  // namespace pg
