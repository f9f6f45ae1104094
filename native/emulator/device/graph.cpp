#include "device/graph.h"

#include <algorithm>
#include <utility>

#include "acl/error_codes/rt_error_codes.h"

namespace emu {
namespace {

// Does nothing. What is queued behind it happens on a thread that does the device's work.
class Handover final : public Work {
 public:
  Handover() : Work("a graph", ACL_ERROR_RT_MODEL_EXECUTE) {}

 private:
  void run(size_t) noexcept override {}
};

}  // namespace

// One launch. It holds up its stream until every lane is through.
class Replay final : public Work {
 public:
  explicit Replay(std::shared_ptr<Graph> graph)
      : Work("a graph", ACL_ERROR_RT_MODEL_EXECUTE),
        graph_(std::move(graph)),
        log_(std::exchange(graph_->next_log, {}).lock()) {
    ++graph_->unfinished_launches_;
  }

  ~Replay() override { --graph_->unfinished_launches_; }

  bool start_elsewhere(const std::shared_ptr<Stream>& stream) override {
    launcher_ = stream;
    graph_->arrive({stream, log_});
    return true;
  }

  // The copies outlive this object, which cancelling may destroy.
  void cancel() override { std::shared_ptr(graph_)->cancel(launcher_.lock()); }

 private:
  void run(size_t) noexcept override {}

  const std::shared_ptr<Graph> graph_;
  const std::shared_ptr<TaskLog> log_;
  std::weak_ptr<Stream> launcher_;
};

Graph::Graph(std::shared_ptr<Context> owner)
    : context(std::move(owner)), handover_(std::make_shared<Handover>()) {}

void Graph::add_lane() {
  lanes.push_back({std::make_shared<Stream>(), {}});
  lanes.back().stream->context = context;
}

void Graph::launch(Lock& lock, const std::shared_ptr<Stream>& stream) {
  if (stream->context != context) {
    fail(ACL_ERROR_RT_MODEL_CONTEXT, "the graph was captured in another context, on device ",
         context->device);
  }
  if (stream->capture) {
    fail(ACL_ERROR_RT_STREAM_CAPTURED, "a graph cannot be launched on a stream that is capturing");
  }
  scheduler().submit(lock, stream, std::make_shared<Replay>(shared_from_this()));
}

void Graph::arrive(Run run) {
  runs_.push_back(std::move(run));
  if (runs_.size() == 1) start();
}

void Graph::cancel(std::shared_ptr<Stream> launcher) {
  if (launcher == runs_.front().launcher) {
    for (const Lane& lane : lanes) scheduler().cancel(lane.stream);
  } else {
    const auto is_its = [&](const Run& run) { return run.launcher == launcher; };
    runs_.erase(std::find_if(runs_.begin(), runs_.end(), is_its));
    scheduler().complete_elsewhere(launcher);
  }
}

void Graph::start() {
  const auto& first = lanes.front().stream;
  for (const Lane& lane : lanes) lane.stream->launcher = runs_.front().launcher.get();
  busy_lanes_ = 1;
  scheduler().push(first, handover_);
  scheduler().push(first, Marker([self = shared_from_this()](bool cancelled) {
                     cancelled ? self->end_lane(*self->lanes.front().stream) : self->fill_lanes();
                   }));
}

void Graph::fill_lanes() {
  for (const auto& signal : signals) *signal = {};
  busy_lanes_ = lanes.size();
  const auto log = runs_.front().log;
  for (const Lane& lane : lanes) {
    for (const Task& task : lane.tasks) {
      const auto* work = std::get_if<std::shared_ptr<Work>>(&task);
      if (work) (*work)->rewind();
      if (work && log) {
        push_timed(&lane - lanes.data(), &task - lane.tasks.data(), log);
      } else {
        scheduler().push(lane.stream, task);
      }
    }
    scheduler().push(lane.stream, Marker([self = shared_from_this(), stream = lane.stream](bool) {
                       self->end_lane(*stream);
                     }));
  }
}

void Graph::push_timed(size_t lane, size_t task, const std::shared_ptr<TaskLog>& log) {
  const auto& stream = lanes[lane].stream;
  const auto& work = std::get<std::shared_ptr<Work>>(lanes[lane].tasks[task]);
  const auto time =
      std::make_shared<TaskTime>(TaskTime{work_number(lane, task), lane, work->name(), {}, {}});
  scheduler().push(stream, Marker([time](bool) { time->start = Clock::now(); }));
  scheduler().push(stream, work);
  scheduler().push(stream, Marker([time, log](bool cancelled) {
                     time->end = Clock::now();
                     if (!cancelled) log->push_back(std::move(*time));
                   }));
}

void Graph::end_lane(Stream& lane) {
  lane.launcher = nullptr;
  if (--busy_lanes_ > 0) return;
  const auto launcher = runs_.front().launcher;
  runs_.pop_front();
  if (!runs_.empty()) start();
  scheduler().complete_elsewhere(launcher);
}

std::shared_ptr<Graph> find_graph(const void* handle) {
  if (!handle) fail(ACL_ERROR_INVALID_PARAM, "modelRI is NULL");
  const auto graph = graphs().find(handle);
  if (!graph) {
    fail(ACL_ERROR_RT_INVALID_HANDLE, handle,
         " is not a live graph: it was destroyed, its device was reset, or it never was one");
  }
  if (graph->is_capturing) {
    fail(ACL_ERROR_RT_MODEL_CAPTURED, "the graph is still being captured; end the capture first");
  }
  return graph;
}

void destroy_graph(const void* handle) {
  if (find_graph(handle)->has_unfinished_launches()) {
    fail(ACL_ERROR_RT_MODEL_RUNNING, "a launch of the graph has not finished; synchronise first");
  }
  graphs().erase(handle);
  if (check::is_on()) check::destroyed(handle);
}

}  // namespace emu
