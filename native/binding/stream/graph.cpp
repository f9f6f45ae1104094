#include "stream/graph.h"

#include <utility>

#include "memory/addresses.h"
#include "stream/capture.h"

namespace pg {
namespace {

using Graphs = std::vector<std::shared_ptr<Graph>>;

constexpr const char* kCannotLaunch = "a graph cannot be launched on it";

std::atomic<uint64_t> faults{0};
std::atomic<bool> any_graph_retired{false};

// Both need state_mutex().
Graphs& retired_graphs() { return immortal<Graphs>(); }
std::vector<Graph*>& unnoted() { return immortal<std::vector<Graph*>>(); }

void keep_retired(std::shared_ptr<Graph> graph) {
  const std::lock_guard lock(state_mutex());
  retired_graphs().push_back(std::move(graph));
  any_graph_retired = true;
}

bool has_completed(const GraphLaunch& launch) {
  if (!launch.stream || launch.stream->has_completed(launch.number)) return true;
  launch.stream->refresh();
  return launch.stream->has_completed(launch.number);
}

}  // namespace

Graph::~Graph() {
  {
    const std::lock_guard lock(state_mutex());
    note_graph_launches();
    latest->is_last = true;
  }
  try {
    const ContextGuard guard(context);
    const InContext at_home(home);
    if (handle) release(acl.aclmdlRIDestroy, handle);
  } catch (...) {
    // Another library has reset the device, and the graph went with it.
  }
}

void Graph::summarise() {
  std::map<const Block*, std::vector<Region>> overwritten;
  std::set<Block*> written;
  std::vector<Access> all = std::exchange(accesses, {});
  for (Access& access : all) {
    auto& regions = overwritten[access.block.get()];
    const auto covers = [&](const Region& region) { return region.covers(access.region); };
    // What the graph has written itself is no input.
    if (access.mode == Mode::kRead && std::any_of(regions.begin(), regions.end(), covers)) continue;
    if (access.mode == Mode::kWrite) regions.push_back(access.region);
    const int dtype = access.outline.dtype;
    const bool has_floats = dtype == ACL_FLOAT || dtype == ACL_FLOAT16 || dtype == ACL_BF16;
    if (access.may_write() && !has_floats) written.insert(access.block.get());
    downloads_ |= access.may_write() && access.block->is_pinned();
    access.is_implied = true;
    accesses.push_back(std::move(access));
  }
  possible_indices_.assign(written.begin(), written.end());
}

void Graph::launch(const std::shared_ptr<Stream>& stream, const char* label) {
  static const std::vector<Access> kUnvisited;
  const std::lock_guard alone(launching_);
  const ContextGuard guard(context);
  if (stream->home() != home) {
    throw Failure{ACL_ERROR_RT_MODEL_CONTEXT,
                  {},
                  {},
                  "the graph was captured in another context than this stream's; launch it on the "
                  "stream that captured it"};
  }
  if (latest->stream != stream) follow_latest_launch(guard, *stream);
  const uint64_t faults_so_far = faults, switches = stream_switches;
  const std::vector<Access> with_reached = reach_through_tables();
  if (faults_so_far != faults_seen_) {
    require_unspoiled_inputs(with_reached.empty() ? accesses : with_reached);
  }
  // After a fault, the visit lifts the marks of what the launch overwrites.
  const bool visits = !with_reached.empty() || latest->stream != stream ||
                      switches != switches_seen_ || faults_so_far != faults_seen_ ||
                      stream->has_pending_record();
  const auto checks = index_tests.prepare(*stream);

  std::optional<Failure> failure;
  const auto enqueue = [&] {
    stream->require_no_capture(kCannotLaunch);
    index_tests.require_prepared(checks, *stream);
    if (is_observed()) trace_graph_launch(*stream, *this);
    // ACL may refuse to run an empty graph.
    if (!labels.empty()) PG_CHECK(aclmdlRIExecuteAsync, handle, stream->handle());
    try {
      index_tests.copy_results(checks, *stream);
    } catch (const Failure& refused) {
      failure = refused;  // The graph runs all the same, so the submission has to count.
    }
    const GraphLaunch replaced_after_unlocking = *latest;
    const std::lock_guard lock(state_mutex());
    if (latest->stream != stream) note_graph_launches();
    const uint64_t number = stream->outcome.last_graph = stream->next_number();
    *latest = {stream, number, pg_next_serial(), false};
    if (!failure) index_tests.note_launch(checks, *stream, label);
    for (Block* block : possible_indices_) ++block->version;
    if (downloads_) stream->outcome.last_download = number;
    // A wait on another stream may end between this launch and the work that it has not looked at.
    if (!visits || index_tests.has_shared_check(checks)) stream->outcome.reads.add(0, number - 1);
    faults_seen_ = faults_so_far;
    switches_seen_ = switches;
    if (!visits && std::exchange(is_noted_, false)) unnoted().push_back(this);
  };
  const auto& visited = !with_reached.empty() ? with_reached : visits ? accesses : kUnvisited;
  stream->submit(guard, visited, label, enqueue, traits);
  if (failure) stream->explain(guard, *failure);
}

// All launches share the workspaces and tiling slots, so they must not overlap even on bare
// streams.
void Graph::follow_latest_launch(const ContextGuard& guard, Stream& stream) {
  stream.require_no_capture(kCannotLaunch);
  if (latest->stream) stream.wait_for(guard, latest->stream, latest->number);
}

// A table may have been pointed at other arrays since the capture.
std::vector<Access> Graph::reach_through_tables() {
  if (const uint64_t made = tables_made; std::exchange(tables_seen_, made) != made) {
    const auto table = std::find_if(accesses.begin(), accesses.end(), [](const Access& access) {
      return access.is_opaque && access.block->holds_addresses;
    });
    table_reader_ = table == accesses.end() ? nullptr : table->kernel;
  }
  if (!table_reader_) return {};
  std::vector<Access> all = accesses;
  add_reachable(context, table_reader_, {}, all);
  return all;
}

void Graph::require_unspoiled_inputs(const std::vector<Access>& accesses) {
  std::map<const Block*, std::vector<Region>> written;
  const std::lock_guard lock(state_mutex());
  for (const Access& access : accesses) {
    auto& written_before = written[access.block.get()];
    access.require_unspoiled(written_before);
    if (access.mode == Mode::kWrite) written_before.push_back(access.region);
  }
}

void Graph::retire(std::shared_ptr<Graph> graph) {
  keep_retired(std::move(graph));
  collect_graphs();
}

void note_graph_launches(const Stream* unless_all_on) {
  const auto is_on_it = [&](Graph* graph) { return graph->latest->stream.get() == unless_all_on; };
  if (std::all_of(unnoted().begin(), unnoted().end(), is_on_it)) return;
  for (Graph* graph : unnoted()) {
    graph->is_noted_ = true;
    const GraphLaunch& launch = *graph->latest;
    if (launch.stream->is_synchronized(launch.number)) continue;
    for (const Access& access : graph->accesses) access.note(*launch.stream, launch.number);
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
    const std::lock_guard lock(state_mutex());
    graphs.swap(retired_graphs());
    any_graph_retired = false;
  }
  for (auto& graph : graphs) {
    if (!has_completed(*graph->latest)) keep_retired(std::move(graph));
  }
}

}  // namespace pg
