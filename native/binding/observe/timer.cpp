// The observer behind benchmark(): how long the device takes over one call, with few events.
// For sweep() it also notes which memory the calls use.
#include <map>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <utility>

#include "observe/observer.h"

namespace pg {
namespace {

constexpr size_t kMostPendingStamps = 64;
constexpr std::string_view kDownload = "a copy to the host";

// The blocks that one thread has used since the last report.
class UsedBlocks {
 public:
  void note(const Block& block, bool is_downloaded) {
    Entry& entry = entries_[block.address()];
    entry = {block.bytes(),
             block.context().device(),
             block.is_pinned(),
             block.is_borrowed(),
             entry.is_downloaded || is_downloaded,
             true};
  }

  void note(const std::vector<Access>& accesses) {
    const bool is_download = std::any_of(accesses.begin(), accesses.end(), [](const Access& each) {
      return each.mode != Mode::kRead && each.block->is_pinned();
    });
    for (const Access& access : accesses) note(*access.block, is_download);
  }

  // [[address, bytes, device, is pinned, is borrowed, was part of a copy to the host], ...]
  std::string report() {
    std::string json;
    for (auto at = entries_.begin(); at != entries_.end();) {
      Entry& entry = at->second;
      // An entry outlasts one report, so that the next timed call need not allocate it.
      if (!std::exchange(entry.is_news, false)) {
        at = entries_.erase(at);
        continue;
      }
      json += (json.empty() ? "[" : ",[") + std::to_string(reinterpret_cast<uintptr_t>(at->first));
      json += "," + std::to_string(entry.bytes) + "," + std::to_string(entry.device);
      for (const bool flag : {entry.is_pinned, entry.is_borrowed, entry.is_downloaded})
        json += flag ? ",true" : ",false";
      json += "]";
      entry.is_downloaded = false;
      ++at;
    }
    return "[" + json + "]";
  }

 private:
  struct Entry {
    size_t bytes;
    int device;
    bool is_pinned, is_borrowed, is_downloaded, is_news;
  };

  std::unordered_map<const std::byte*, Entry> entries_;
};

// It listens from its first call until it is closed, to know of other threads between calls too.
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
      has_missed_work_ = has_work_here_ = has_work_elsewhere_ = false;
      is_timing_ = true;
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
    const std::lock_guard lock(observing());
    is_timing_ = false;
  }

  void before(const Submission& submission) override {
    if (is_in_own_call()) used_.note(submission.accesses);
    if (is_timing_ && only_ && submission.label)
      (&submission.stream == only_.get() ? has_work_here_ : has_work_elsewhere_) = true;
    if (!concerns(submission)) return;
    Track& track = tracks_.try_emplace(&submission.stream, submission.stream).first->second;
    if (track.first != Stamps::kNone && track.stamps.pending() < kMostPendingStamps) return;
    const Overhead counted(*this);
    if (track.first == Stamps::kNone) {
      track.first = track.stamps.add(submission.guard);
      if (track.first == Stamps::kNone && !is_capturing(submission.guard, submission.stream))
        has_missed_work_ = true;
    } else if (track.count % kMostPendingStamps == 0) {
      track.stamps.collect(submission.guard);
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
    track.close(submission.guard);
  }

  // A stream that is closed in the call can get no mark afterwards.
  void on_idle(const ContextGuard& guard, Stream& stream) override {
    const auto entry = tracks_.find(&stream);
    if (is_timing_ && entry != tracks_.end() && entry->second.is_open) entry->second.close(guard);
  }

  // A stream that waits for another's work is timed over that work.
  void on_wait(const Stream& stream, uint64_t, const Stream*, uint64_t) override {
    if (is_timing_ && &stream == only_.get()) has_work_elsewhere_ = false;
  }

  void on_host(const HostSpan& span, const Outline&) override {
    if (!span.block) return;
    if (is_in_own_call()) used_.note(*span.block, span.name == kDownload);
    if (only_ || !is_timing_) return;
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

  // [microseconds from the first start to the last end, the host's in our events, whether all work
  // has missed the one timed stream, whether other threads have ever had work, the used blocks]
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
           json_number(overhead_) + (has_work_elsewhere_ && !has_work_here_ ? ",true" : ",false") +
           (has_other_threads_ ? ",true," : ",false,") + used_.report() + "]";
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

    void close(const ContextGuard& guard) {
      last = stamps.add(guard);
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
    stream.submit(ContextGuard(stream.context()), no_accesses_, nullptr, [] {});
  }
  bool is_mark(const Submission& submission) const { return &submission.accesses == &no_accesses_; }

  bool concerns(const Submission& submission) const {
    return is_timing_ && (!only_ || is_mark(submission));
  }

  // Notes another thread's work.
  bool is_in_own_call() {
    const bool is_own = std::this_thread::get_id() == owner_;
    has_other_threads_ |= !is_own;
    return is_own && is_timing_;
  }

  const std::shared_ptr<Stream> only_;
  const std::vector<Access> no_accesses_;
  std::map<const Stream*, Track> tracks_;
  double host_start_ = INFINITY;  // Of synchronous copies, which no event can time.
  double host_end_ = -INFINITY;
  double overhead_ = 0;
  bool has_missed_work_ = false;
  bool has_work_here_ = false;  // On `only_`.
  bool has_work_elsewhere_ = false;
  bool has_other_threads_ = false;
  bool is_timing_ = false;
  UsedBlocks used_;
  const std::thread::id owner_ = std::this_thread::get_id();
  std::thread::id thread_;  // The owner, while it is in the call.
};

}  // namespace

std::shared_ptr<Observer> make_timer(std::shared_ptr<Stream> only) {
  return std::make_shared<Timer>(std::move(only));
}

}  // namespace pg
