#include "device/graph.h"

#include <algorithm>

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
      : Work("a graph", ACL_ERROR_RT_MODEL_EXECUTE), graph_(std::move(graph)) {
    ++graph_->unfinished_launches_;
  }

  ~Replay() override { --graph_->unfinished_launches_; }

  bool start_elsewhere(const std::shared_ptr<Stream>& stream) override {
    launcher_ = stream;
    graph_->arrive(stream);
    return true;
  }

  // The copies outlive this object, which cancelling may destroy.
  void cancel() override { std::shared_ptr(graph_)->cancel(launcher_.lock()); }

 private:
  void run(size_t) noexcept override {}

  const std::shared_ptr<Graph> graph_;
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

void Graph::arrive(const std::shared_ptr<Stream>& launcher) {
  launchers_.push_back(launcher);
  if (launchers_.size() == 1) start();
}

void Graph::cancel(std::shared_ptr<Stream> launcher) {
  if (launcher == launchers_.front()) {
    for (const Lane& lane : lanes) scheduler().cancel(lane.stream);
  } else {
    launchers_.erase(std::find(launchers_.begin(), launchers_.end(), launcher));
    scheduler().complete_elsewhere(launcher);
  }
}

void Graph::start() {
  const auto& first = lanes.front().stream;
  for (const Lane& lane : lanes) lane.stream->launcher = launchers_.front().get();
  busy_lanes_ = 1;
  scheduler().push(first, handover_);
  scheduler().push(first, Marker([self = shared_from_this()](bool cancelled) {
                     cancelled ? self->end_lane(*self->lanes.front().stream) : self->fill_lanes();
                   }));
}

void Graph::fill_lanes() {
  for (const auto& signal : signals) *signal = {};
  busy_lanes_ = lanes.size();
  for (const Lane& lane : lanes) {
    for (const Task& task : lane.tasks) {
      if (const auto* work = std::get_if<std::shared_ptr<Work>>(&task)) (*work)->rewind();
      scheduler().push(lane.stream, task);
    }
    scheduler().push(lane.stream, Marker([self = shared_from_this(), stream = lane.stream](bool) {
                       self->end_lane(*stream);
                     }));
  }
}

void Graph::end_lane(Stream& lane) {
  lane.launcher = nullptr;
  if (--busy_lanes_ > 0) return;
  const auto launcher = launchers_.front();
  launchers_.pop_front();
  if (!launchers_.empty()) start();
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
