#include "graph.h"

#include <utility>

#include "capture.h"

namespace pg {
namespace {

using Graphs = std::vector<std::shared_ptr<Graph>>;

constexpr const char* kCannotLaunch = "a graph cannot be launched on it";

std::atomic<uint64_t> faults{0};
std::atomic<bool> any_graph_retired{false};

// Both need books().
Graphs& retired_graphs() { return immortal<Graphs>(); }
std::vector<Graph*>& unnoted() { return immortal<std::vector<Graph*>>(); }

void keep_retired(std::shared_ptr<Graph> graph) {
  const std::lock_guard lock(books());
  retired_graphs().push_back(std::move(graph));
  any_graph_retired = true;
}

bool has_passed(const GraphLaunch& launch) {
  if (!launch.stream || launch.stream->has_passed(launch.number)) return true;
  launch.stream->refresh();
  return launch.stream->has_passed(launch.number);
}

}  // namespace

Graph::~Graph() {
  {
    const std::lock_guard lock(books());
    note_graph_launches();
    latest->is_last = true;
  }
  try {
    const Bound bound(context);
    if (handle) release(acl.aclmdlRIDestroy, handle);
  } catch (...) {
    // Another library has reset the device, and the graph went with it.
  }
}

void Graph::launch(const std::shared_ptr<Stream>& stream, const char* label) {
  const std::lock_guard alone(launching_);
  const Bound bound(context);
  if (latest->stream != stream) follow_latest_launch(bound, *stream);
  const uint64_t faults_so_far = faults;
  if (faults_so_far != faults_seen_) require_unspoiled_inputs();

  std::vector<Access> to_note_now;
  stream->submit(bound, to_note_now, label, [&] {
    stream->require_no_capture(kCannotLaunch);
    // ACL may refuse to run an empty graph.
    if (!labels.empty()) PG_CHECK(aclmdlRIExecuteAsync, handle, stream->handle());
    const GraphLaunch replaced_after_unlocking = *latest;
    const std::lock_guard lock(books());
    if (latest->stream != stream) note_graph_launches();
    *latest = {stream, stream->next_number(), pg_next_serial(), false};
    if (faults != std::exchange(faults_seen_, faults_so_far)) {
      to_note_now = accesses;  // That lifts the marks of what the launch overwrites.
    } else if (std::exchange(is_noted_, false)) {
      unnoted().push_back(this);
    }
  });
}

// All launches share the workspaces and tiling slots, so they must not overlap.
void Graph::follow_latest_launch(const Bound& bound, Stream& stream) {
  if (has_passed(*latest)) return;
  const auto event = record_behind(bound, *latest->stream);
  if (!event) return;
  const uint64_t number = stream.submit(bound, {}, nullptr, [&] {
    stream.require_no_capture(kCannotLaunch);
    PG_CHECK(aclrtStreamWaitEvent, stream.handle(), event.get());
  });
  stream.note_waits_for(latest->stream);
  if (is_observed()) observe_wait(stream, number, latest->stream.get(), latest->number);
}

void Graph::require_unspoiled_inputs() const {
  std::map<const Block*, std::vector<Region>> written;
  const std::lock_guard lock(books());
  for (const Access& access : accesses) {
    auto& written_before = written[access.block.get()];
    if (access.mode == Mode::kRead) access.block->require_unspoiled(access.region, written_before);
    if (access.mode == Mode::kWrite) written_before.push_back(access.region);
  }
}

void Graph::retire(std::shared_ptr<Graph> graph) {
  keep_retired(std::move(graph));
  collect_graphs();
}

void note_graph_launches() {
  for (Graph* graph : unnoted()) {
    graph->is_noted_ = true;
    const GraphLaunch& launch = *graph->latest;
    if (launch.stream->has_settled(launch.number)) continue;
    for (const Access& access : graph->accesses) {
      access.block->note_use(launch.stream, launch.number, access.mode, access.region);
    }
  }
  unnoted().clear();
}

void note_fault_for_graphs() {
  note_graph_launches();
  ++faults;
}

void collect_graphs() {
  // Whether one graph may be destroyed while another is captured is not documented.
  if (!any_graph_retired || is_anyone_capturing()) return;
  Graphs graphs;
  {
    const std::lock_guard lock(books());
    graphs.swap(retired_graphs());
    any_graph_retired = false;
  }
  for (auto& graph : graphs) {
    if (!has_passed(*graph->latest)) keep_retired(std::move(graph));
  }
}

}  // namespace pg
