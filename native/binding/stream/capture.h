// Recording the submissions of some streams into a graph.
#pragma once

#include <thread>

#include "stream/graph.h"

namespace pg {

// For each stream of a capture, how many of its launches lie behind some point.
using Progress = std::vector<uint64_t>;

// An event's record inside a capture.
struct CapturedRecord {
  std::weak_ptr<Capture> capture;
  Progress progress;
};

// It is unsure whether a call that ACL refuses spoils a capture, so we refuse all such calls first.
class Capture : public std::enable_shared_from_this<Capture> {
 public:
  static std::shared_ptr<Capture> begin(const ContextGuard& guard,
                                        const std::shared_ptr<Stream>& origin);
  explicit Capture(Context& context)
      : context_(context), graph_(std::make_shared<Graph>(context)) {}

  // The streams are free afterwards, even if this throws. Null if it has ended already.
  std::shared_ptr<Graph> end();

  // These need the stream's turn. A stream that waits for a captured record joins the capture.
  void note(const Stream& stream, const std::vector<Access>& accesses, const char* label,
            int traits);
  CapturedRecord record(const Stream& stream, aclrtEvent event);
  void wait(const ContextGuard& guard, Stream& stream, aclrtEvent event, const Progress& progress);

  // Holds `waiter` back until `source` is done with what it has captured so far.
  void order(const ContextGuard& guard, Stream& waiter, Stream& source);
  // The same, for the streams whose captured work conflicts with the accesses.
  void order(const ContextGuard& guard, Stream& waiter, const std::vector<Access>& accesses);

  // Has the graph keep an object alive.
  void keep(std::shared_ptr<void> object);
  std::shared_ptr<const GraphLaunch> latest_launch() const { return latest_launch_; }
  // Null once the capture is ending.
  std::shared_ptr<Graph> graph() const;
  bool is_open() const;
  bool began_on(const Stream& stream) const;

 private:
  struct Lane {
    std::shared_ptr<Stream> stream;
    Progress progress;
  };

  // One of the graph's accesses, and the last launch of a lane that made it.
  struct Visit {
    size_t access;
    size_t lane;
    uint64_t launch;
  };

  template <class Call>
  void join(const ContextGuard& guard, Stream& stream, Call&& call);
  aclmdlRI end_on_device(const ContextGuard& guard, const std::vector<Stream*>& streams);
  void leave(Stream& stream);
  std::shared_ptr<void> new_event();
  // These need state_mutex().
  static std::vector<std::shared_ptr<Capture>>& active();
  size_t lane_of(const Stream& stream) const;
  bool has_seen(size_t lane, size_t other, uint64_t launch) const;
  bool writes(const Access& access) const;
  // Calls `visit` for the captured accesses that may touch the same memory.
  template <class Visitor>
  void for_each_overlap(const Access& access, Visitor&& visit) const {
    const auto look_at = [&](const Block* block) {
      for (auto [next, last] = visits_.equal_range(block); next != last; ++next) {
        const Access& captured = graph_->accesses[next->second.access];
        if (captured.region.may_overlap(access.region)) visit(next->second, captured);
      }
    };
    if (!access.block->is_exposed()) return look_at(access.block.get());
    for (const Block* block : access.block->extent().exposed) look_at(block);
  }

  friend void require_not_capturing_here(const char* what);
  friend void require_no_captured_inputs(const Stream& stream, const std::vector<Access>& accesses);

  Context& context_;
  aclrtContext home_ = nullptr;  // Of the stream on which it began.
  const std::thread::id thread_ = std::this_thread::get_id();
  // Guarded by state_mutex().
  std::shared_ptr<Graph> graph_;
  const std::shared_ptr<const GraphLaunch> latest_launch_ = graph_->latest;
  std::vector<Lane> lanes_;  // The capture began on the first.
  std::multimap<const Block*, Visit> visits_;
  bool is_ending_ = false;
};

inline std::atomic<int> capture_count{0};

inline bool is_anyone_capturing() { return capture_count.load(std::memory_order_relaxed) > 0; }

constexpr const char* kHostAccess =
    "host access to an array (numpy(), item(), if on an array, a NumPy operand, "
    "check_indices=True, a copy "
    "that cannot be queued)";

[[noreturn]] void refuse_for_capture(int code, const std::string& why);
[[noreturn]] void refuse_for_foreign_capture(const char* consequence);
// Throws if this thread has begun a capture, or is in a no_host_wait block. `what` names a call
// that waits for the device.
void require_wait_allowed(const char* what);
void require_not_capturing_here(const char* what);
// For work that is not captured: throws if it reads what this thread's capture has yet to write,
// or has gone to another device's default stream.
// Needs state_mutex().
void require_no_captured_inputs(const Stream& stream, const std::vector<Access>& accesses);

}  // namespace pg
