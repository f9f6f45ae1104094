// A captured graph, with all that it uses.
#pragma once

#include <set>

#include "launch/index_check.h"
#include "observe/graph_tasks.h"

namespace pg {

// Guarded by state_mutex().
struct GraphLaunch {
  std::shared_ptr<Stream> stream;
  uint64_t number = 0;
  uint64_t serial = 0;
  bool is_last = false;  // The graph is gone.
};

class Graph {
 public:
  explicit Graph(Context& context) : context(context), user_(context) {}
  ~Graph();

  // Call when the capture has ended.
  void summarise();
  // While its stream is the only one in use, and has no event pending, it visits no memory.
  void launch(const std::shared_ptr<Stream>& stream, const char* label);
  // Destroys the graph at a safe point after its last launch, or at once if it can.
  static void retire(std::shared_ptr<Graph> graph);

  Context& context;
  const std::shared_ptr<GraphLaunch> latest = std::make_shared<GraphLaunch>();

  // The capture fills these in.
  aclmdlRI handle = nullptr;
  aclrtContext home = nullptr;   // Of the stream that captured it.
  std::vector<Access> accesses;  // In the order of their first appearance.
  std::vector<const char*> labels;
  // A trace may keep these for longer than the graph lasts.
  const std::shared_ptr<std::vector<GraphTask>> tasks = std::make_shared<std::vector<GraphTask>>();
  std::set<std::shared_ptr<void>> kept;
  int traits = kGraph;
  GraphIndexTests index_tests;

 private:
  friend void note_graph_launches(const Stream* unless_all_on);

  void follow_latest_launch(const ContextGuard& guard, Stream& stream);
  // Its accesses and those through its tables of addresses, if it has any.
  std::vector<Access> reach_through_tables();
  static void require_unspoiled_inputs(const std::vector<Access>& accesses);

  ContextUser user_;
  std::mutex launching_;
  std::vector<Block*> possible_indices_;  // The blocks that it writes, but for those of floats.
  uint64_t tables_seen_ = 0;
  const char* table_reader_ = nullptr;
  bool downloads_ = false;
  uint64_t faults_seen_ = 0;
  uint64_t switches_seen_ = 0;
  bool is_noted_ = true;
};

// Tells the tracers which graph the stream's submission launches. Call while enqueueing.
void trace_graph_launch(const Stream& stream, const Graph& graph);

// A launch need not visit its memory. Whoever is about to look at uses calls this first.
// Needs state_mutex().
void note_graph_launches(const Stream* unless_all_on = nullptr);
// Call before a fault spoils memory. Needs state_mutex().
void note_fault_for_graphs();
// At a safe point: destroys the retired graphs that are no longer running.
void collect_graphs();

}  // namespace pg
