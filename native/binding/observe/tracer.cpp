// The observer behind trace(): every submission, between two timing events.
#include <sys/syscall.h>
#include <unistd.h>

#include <map>
#include <set>
#include <utility>

#include "observe/observer.h"
#include "stream/graph.h"

namespace pg {
namespace {

constexpr size_t kMostActivities = 200'000;
// Graph launches past this many tasks are not timed inside.
constexpr size_t kMostGraphTasks = 200'000;
// Reading stamps takes the host's time, so it is done in batches.
constexpr size_t kStampsPerBatch = 64;

template <class... Rest>
std::string list(const std::string& first, const Rest&... rest) {
  return "[" + (first + ... + ("," + rest)) + "]";
}

template <class Items, class Describe>
std::string list_of(const Items& items, Describe&& describe) {
  std::string text;
  for (const auto& item : items) (text += text.empty() ? "" : ",") += describe(item);
  return "[" + text + "]";
}

std::string address(const void* pointer) {
  return std::to_string(reinterpret_cast<uintptr_t>(pointer));
}

// In hexadecimal, since a kernel's name may hold any bytes.
std::string hex_string(std::string_view text) {
  constexpr const char* kDigits = "0123456789abcdef";
  std::string digits;
  for (const unsigned char byte : text) digits += {kDigits[byte / 16], kDigits[byte % 16]};
  return '"' + digits + '"';
}

std::string of_operand(const Operand& operand) {
  const auto& [mode, bytes, outline] = operand;
  const auto sizes = outline.sizes;
  const std::vector shape(sizes, sizes + std::clamp(outline.rank, 0, Outline::kMostAxes));
  const char* use = mode == Mode::kRead      ? "\"reads\""
                    : mode == Mode::kScratch ? "\"workspace\""
                                             : "\"writes\"";
  return list(use, std::to_string(bytes), std::to_string(outline.dtype),
              std::to_string(outline.rank),
              list_of(shape, [](int64_t size) { return std::to_string(size); }));
}

using GraphTasks = std::shared_ptr<const std::vector<GraphTask>>;

std::string of_graph(const GraphTasks& tasks) {
  return list_of(*tasks, [](const GraphTask& task) {
    return list(address(task.label), std::to_string(task.work), list_of(task.operands, of_operand));
  });
}

struct Replay {
  int graph = -1;  // Stays so for other work than a graph's launch.
  std::shared_ptr<TaskTimes> times = nullptr;
  bool is_past_limit = false;

  std::string json() const {
    if (graph < 0) return "null";
    const auto of_task = [](const pyaclEmuTaskTime& task) {
      return list(std::to_string(task.work), std::to_string(task.lane), hex_string(task.name),
                  json_number(task.startNs / 1e3), json_number(task.endNs / 1e3));
    };
    return list(std::to_string(graph), times ? list_of(times->read(), of_task) : "null",
                std::to_string(is_past_limit));
  }
};

// A submission, or with number 0 something that the host did itself.
struct Activity {
  const char* label;
  int track;
  uint64_t number;
  double host_start;
  double host_end;
  int64_t start = Stamps::kNone;
  int64_t end = Stamps::kNone;
  std::vector<Operand> operands = {};
  Replay replay = {};
  long thread = syscall(SYS_gettid);
};

struct Wait {
  int track;
  uint64_t number;
  int recorder;
  uint64_t record;
};

class Tracer;

// Those that are listening. Needs observing().
std::set<Tracer*>& tracers() { return immortal<std::set<Tracer*>>(); }

class Tracer final : public Observer {
 public:
  ~Tracer() override { stop(); }

  void start() override {
    listen(true);
    const std::lock_guard lock(observing());
    tracers().insert(this);
  }

  void stop() override {
    listen(false);
    const std::lock_guard lock(observing());
    tracers().erase(this);
  }

  // Comes between before() and after(). Tracers share the launch's `times`.
  void on_graph(const Stream& stream, const Graph& graph, std::shared_ptr<TaskTimes>& times) {
    const int index = index_of(&stream);
    if (index < 0 || activities_.size() >= kMostActivities) return;
    const auto [known, is_new] = graph_numbers_.try_emplace(graph.tasks, graphs_.size());
    if (is_new) graphs_.push_back(graph.tasks);
    const bool is_past_limit = (graph_tasks_ += graph.tasks->size()) > kMostGraphTasks;
    if (!is_past_limit && !times) times = TaskTimes::of_next_launch(graph.handle);
    tracks_[index].replay = {known->second, is_past_limit ? nullptr : times, is_past_limit};
  }

  void before(const Submission& submission) override {
    if (activities_.size() >= kMostActivities) return;
    if (index_of(&submission.stream) < 0) {
      indices_[&submission.stream] = tracks_.size();
      tracks_.emplace_back(submission.stream);
    }
    Track& track = tracks_[index_of(&submission.stream)];
    track.number = 0;
    track.replay = {};
    if (track.stamps.pending() >= track.collect_at) {
      track.stamps.collect(submission.guard);
      track.collect_at = track.stamps.pending() + kStampsPerBatch;
    }
    track.number = submission.number;
    track.start = track.stamps.add(submission.guard);
    track.host_start = microseconds();
  }

  void after(const Submission& submission) override {
    const double now = microseconds();
    const int index = index_of(&submission.stream);
    if (!has_room() || index < 0 || tracks_[index].number != submission.number) return;
    if (is_capturing(submission.guard, submission.stream)) return;
    Track& track = tracks_[index];
    track.was_idle = false;
    activities_.push_back({submission.label, index, submission.number, track.host_start, now,
                           track.start, track.stamps.add(submission.guard),
                           operands_of(submission.accesses), std::move(track.replay)});
  }

  // A stamp that passes at once ties the stream's clock to the host's.
  void on_idle(const ContextGuard& guard, Stream& stream) override {
    const int index = index_of(&stream);
    if (index >= 0 && !std::exchange(tracks_[index].was_idle, true))
      tracks_[index].stamps.add(guard);
  }

  void on_wait(const Stream& stream, uint64_t number, const Stream* recorder,
               uint64_t record) override {
    if (activities_.size() < kMostActivities)
      waits_.push_back({index_of(&stream), number, index_of(recorder), record});
  }

  void on_host(const HostSpan& span, const Outline& outline) override {
    if (!has_room()) return;
    activities_.push_back(
        {span.name, index_of(span.awaited), 0, microseconds(span.start), microseconds()});
    if (span.block) activities_.back().operands.push_back({Mode::kUnknown, span.bytes, outline});
  }

  std::vector<Stamps*> clocks() override {
    std::vector<Stamps*> all;
    for (Track& track : tracks_) all.push_back(&track.stamps);
    return all;
  }

  // [streams, activities, waits, graphs, how many were left out]. experiments/timeline.py reads it.
  std::string report() override {
    using std::to_string;
    const auto of_track = [](const Track& track) {
      const Stream& stream = *track.stamps.stream;
      return list(to_string(stream.context().device()), address(stream.handle()),
                  to_string(stream.is_owned()), json_number(track.stamps.origin()));
    };
    const auto of_activity = [&](const Activity& each) {
      const auto time = [&](int64_t stamp) {
        return json_number(each.number ? tracks_[each.track].stamps.time(stamp) : NAN);
      };
      return list(address(each.label), to_string(each.track), to_string(each.number),
                  to_string(each.thread), json_number(each.host_start), json_number(each.host_end),
                  time(each.start), time(each.end), list_of(each.operands, of_operand),
                  each.replay.json());
    };
    const auto of_wait = [](const Wait& wait) {
      return list(to_string(wait.track), to_string(wait.number), to_string(wait.recorder),
                  to_string(wait.record));
    };
    return list(list_of(tracks_, of_track), list_of(activities_, of_activity),
                list_of(waits_, of_wait), list_of(graphs_, of_graph), to_string(left_out_));
  }

 private:
  struct Track {
    explicit Track(Stream& stream) : stamps(stream) {}

    Stamps stamps;
    size_t collect_at = kStampsPerBatch;
    bool was_idle = false;
    // Of the submission in progress.
    uint64_t number = 0;
    int64_t start = Stamps::kNone;
    double host_start = 0;
    Replay replay;
  };

  int index_of(const Stream* stream) const {
    const auto entry = indices_.find(stream);
    return entry == indices_.end() ? -1 : entry->second;
  }

  bool has_room() {
    if (activities_.size() < kMostActivities) return true;
    ++left_out_;
    return false;
  }

  std::deque<Track> tracks_;
  std::map<const Stream*, int> indices_;
  std::deque<Activity> activities_;
  std::vector<Wait> waits_;
  std::vector<GraphTasks> graphs_;
  std::map<GraphTasks, int> graph_numbers_;
  size_t graph_tasks_ = 0;
  uint64_t left_out_ = 0;
};

}  // namespace

void trace_graph_launch(const Stream& stream, const Graph& graph) {
  const std::lock_guard lock(observing());
  std::shared_ptr<TaskTimes> times;
  for (Tracer* tracer : tracers()) tracer->on_graph(stream, graph, times);
}

std::shared_ptr<Observer> make_tracer() { return std::make_shared<Tracer>(); }

}  // namespace pg
