// Captured tasks, and their replay. Needs the scheduler's lock.
#pragma once

#include "device/handles.h"
#include "device/scheduler.h"

namespace emu {

class Replay;

// As on a device, a graph has streams of its own, so its runs follow one another.
class Graph : public std::enable_shared_from_this<Graph> {
 public:
  // What one stream has captured, and the hidden stream that replays it.
  struct Lane {
    std::shared_ptr<Stream> stream;
    std::vector<Task> tasks;
  };

  explicit Graph(std::shared_ptr<Context> owner);

  void add_lane();
  // Queues a single task, whatever the size of the graph.
  void launch(Lock& lock, const std::shared_ptr<Stream>& stream);
  bool has_unfinished_launches() const { return unfinished_launches_ > 0; }

  void* handle = nullptr;
  const std::shared_ptr<Context> context;
  bool is_capturing = true;
  std::vector<Lane> lanes;                       // The capture began on the first.
  std::vector<std::shared_ptr<Signal>> signals;  // They order the lanes within one run.

 private:
  friend class Replay;

  void arrive(const std::shared_ptr<Stream>& launcher);
  void cancel(std::shared_ptr<Stream> launcher);
  void start();
  void fill_lanes();
  void end_lane(Stream& lane);

  const std::shared_ptr<Work> handover_;
  // The streams that have reached a launch. The first one's is running.
  std::deque<std::shared_ptr<Stream>> launchers_;
  size_t busy_lanes_ = 0;
  size_t unfinished_launches_ = 0;
};

inline HandleTable<Graph>& graphs() { return immortal<HandleTable<Graph>>(); }

// A graph whose capture has ended.
std::shared_ptr<Graph> find_graph(const void* handle);
void destroy_graph(const void* handle);

}  // namespace emu
