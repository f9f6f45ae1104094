// Capturing and launching graphs.
#include "stream/capture.h"

using namespace pg;

namespace {

// What a Python Graph holds: first a capture, and then its graph.
class GraphName final : public Object {
 public:
  GraphName(const ContextGuard& guard, const std::shared_ptr<Stream>& origin)
      : context(origin->context()), capture_(Capture::begin(guard, origin)) {}

  ~GraphName() override {
    try {
      end_capture();
    } catch (...) {
      // Nobody wants the graph any more.
    }
    if (graph_) Graph::retire(std::move(graph_));
  }

  bool needs_safe_point() const override { return true; }

  void end_capture() {
    auto ended = capture_->end();
    const std::lock_guard lock(state_mutex());
    if (ended) graph_ = std::move(ended);
  }

  std::shared_ptr<Graph> graph() const {
    const std::lock_guard lock(state_mutex());
    if (graph_) return graph_;
    refuse_for_capture(ACL_ERROR_RT_MODEL_CAPTURED,
                       "the graph is still being captured; launch it after the block");
  }

  Context& context;

 private:
  const std::shared_ptr<Capture> capture_;
  std::shared_ptr<Graph> graph_;
};

}  // namespace

pg_status pg_capture_begin(int device, pg_handle stream_handle, pg_handle* graph) {
  return guarded([&] {
    const auto stream = find_stream(Context::of(device), stream_handle);
    *graph = publish(std::make_shared<GraphName>(ContextGuard(stream->context()), stream));
  });
}

pg_status pg_capture_end(pg_handle handle, const char*** labels, size_t* count) {
  return guarded([&] {
    const auto name = find<GraphName>(handle);
    name->end_capture();
    const auto graph = name->graph();
    *labels = graph->labels.data();
    *count = graph->labels.size();
  });
}

pg_status pg_graph_storages(pg_handle handle, void** storages, size_t room, size_t* count) {
  return guarded([&] {
    std::set<void*> found;
    for (const Access& access : find<GraphName>(handle)->graph()->accesses) {
      if (access.block->torch_storage) found.insert(access.block->torch_storage);
    }
    std::copy_n(found.begin(), std::min(room, *count = found.size()), storages);
  });
}

pg_status pg_graph_launch(pg_handle handle, pg_handle stream, const char* label) {
  return guarded([&] {
    const auto name = find<GraphName>(handle);
    name->graph()->launch(find_stream(name->context, stream), label);
  });
}
