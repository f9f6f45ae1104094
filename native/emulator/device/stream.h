// Contexts, streams and their tasks. The scheduler's lock guards all of it.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "device/faults.h"
#include "device/work.h"

namespace emu {

using Clock = std::chrono::steady_clock;

class Capture;
struct Mailbox;
struct Stream;
struct TaskGroup;

// A flag that streams can wait for.
struct Signal {
  bool is_set = false;
  bool was_dropped = false;  // Set by a cancelled stream, so the work before it may not have run.
  Clock::time_point set_at;
  std::vector<std::weak_ptr<Stream>> waiters;
  check::SharedClock progress;  // What was over when it was set.
};

// Holds up its stream until the signal is set.
using Gate = std::shared_ptr<Signal>;
// Bookkeeping that takes no time. It also runs when its stream is aborted, and is told so.
using Marker = std::function<void(bool cancelled)>;
// Work is shared with the graph that replays it, if any.
using Task = std::variant<std::shared_ptr<Work>, Gate, Marker>;

struct Context {
  void* handle = nullptr;
  int device = 0;
  std::vector<std::shared_ptr<Stream>> streams;  // The default stream is the first.
  bool stop_on_failure = false;
  std::optional<Error> stopped_by;
  // A query only looks at a stream's queue, which has stopped. So it tells of the fault once
  // another call has, or the runtime's monitor has come by.
  Clock::time_point stop_known_at;
  std::shared_ptr<Mailbox> host_functions;
  std::map<int, int64_t> options;  // By aclSysParamOpt.

  void require_running() {
    if (!stopped_by) return;
    stop_known_at = {};
    throw *stopped_by;
  }

  bool has_stopped_unseen() const { return stopped_by && Clock::now() < stop_known_at; }
};

struct Stream {
  void* handle = nullptr;
  std::shared_ptr<Context> context;
  int id = 0;
  uint32_t flags = 0;
  uint32_t priority = 0;
  bool destroyed = false;

  std::deque<Task> queue;
  uint64_t completed = 0;
  bool running = false;  // The first task is work that has been handed out.
  int hands = 0;         // Threads that are running its chunks.
  uint64_t cancelled_until = 0;
  int pauses = 0;
  uint64_t paused_from = 0;
  Faults faults;

  std::shared_ptr<Mailbox> subscriber;
  bool has_host_functions = false;

  std::shared_ptr<Capture> capture;  // While there is one, it takes all new tasks.
  std::shared_ptr<TaskGroup> open_group;
  Stream* launcher = nullptr;  // Of a graph's own stream: the one whose launch it is running.

  check::Timeline timeline;

  uint64_t submitted() const { return completed + queue.size(); }
};

}  // namespace emu
