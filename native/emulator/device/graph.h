// Captured tasks, and their replay. Needs the scheduler's lock.
#pragma once

#include "device/handles.h"
#include "device/scheduler.h"

namespace emu {

class Replay;

struct TaskTime {
  uint64_t work;
  size_t lane;
  std::string name;
  Clock::time_point start;
  Clock::time_point end;
};

// The work that one launch has finished. A deque, so that the names stay where they are.
using TaskLog = std::deque<TaskTime>;

// As on a device, a graph has streams of its own, so its runs follow one another.
class Graph : public std::enable_shared_from_this<Graph> {
 public:
  // What one stream has captured, and the hidden stream that replays it.
  struct Lane {
    std::shared_ptr<Stream> stream;
    std::vector<Task> tasks;
    uint64_t latest_work = 0;
  };

  explicit Graph(std::shared_ptr<Context> owner);

  // Numbers a lane's task, from 1 up.
  static uint64_t work_number(size_t lane, size_t task) { return (lane << 32) + task + 1; }

  void add_lane();
  // Queues a single task, whatever the size of the graph.
  void launch(Lock& lock, const std::shared_ptr<Stream>& stream);
  bool has_unfinished_launches() const { return unfinished_launches_ > 0; }

  void* handle = nullptr;
  const std::shared_ptr<Context> context;
  bool is_capturing = true;
  std::vector<Lane> lanes;                       // The capture began on the first.
  std::vector<std::shared_ptr<Signal>> signals;  // They order the lanes within one run.
  std::weak_ptr<TaskLog> next_log;               // Has the next launch timed.

 private:
  friend class Replay;

  struct Run {
    std::shared_ptr<Stream> launcher;
    std::shared_ptr<TaskLog> log;  // Null unless it is timed.
  };

  void arrive(Run run);
  void cancel(std::shared_ptr<Stream> launcher);
  void start();
  void fill_lanes();
  void push_timed(size_t lane, size_t task, const std::shared_ptr<TaskLog>& log);
  void end_lane(Stream& lane);

  const std::shared_ptr<Work> handover_;
  // The launches that their streams have reached. The first is running.
  std::deque<Run> runs_;
  size_t busy_lanes_ = 0;
  size_t unfinished_launches_ = 0;
};

inline HandleTable<Graph>& graphs() { return immortal<HandleTable<Graph>>(); }

// A graph whose capture has ended.
std::shared_ptr<Graph> find_graph(const void* handle);
void destroy_graph(const void* handle);

}  // namespace emu
