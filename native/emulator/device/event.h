// The three kinds of ACL event. Needs the scheduler's lock.
#pragma once

#include <map>

#include "device/capture.h"

namespace emu {

// Named after the call that creates it.
enum class EventKind { kPlain, kWithFlag, kEx };

struct Event {
  EventKind kind = EventKind::kPlain;
  uint32_t flags = 0;
  int device = 0;
  std::shared_ptr<Signal> record;  // The latest one.
  std::weak_ptr<Context> recorded_in;
  std::weak_ptr<Stream> recorded_on;
  uint64_t position = 0;                   // Among that stream's tasks.
  std::optional<CapturedRecord> captured;  // If so, `record` is out of date.
  bool was_reset = false;
  // Only kWithFlag events with ACL_EVENT_SYNC own a hardware flag, which stays set until a reset.
  std::shared_ptr<Signal> flag;
  // Each unfinished wait holds a copy.
  std::shared_ptr<void> wait_token = std::make_shared<char>();
};

class Events {
 public:
  void* create(EventKind kind, uint32_t flags, int device);
  void destroy(const void* handle);
  void release_device(int device);
  std::shared_ptr<Event> find(const void* handle) const;
  size_t count() const { return table_.size(); }

  void record(Lock& lock, const std::shared_ptr<Event>& event,
              const std::shared_ptr<Stream>& stream);

 private:
  // Hardware flags of one device.
  struct Flags {
    size_t owned = 0;
    size_t borrowed = 0;  // By records that have not run yet.
  };

  [[noreturn]] static void fail_exhausted();

  HandleTable<Event> table_;
  std::map<int, Flags> flags_;
};

inline Events& events() { return immortal<Events>(); }

void enqueue_wait(Lock& lock, const Event& event, const std::shared_ptr<Stream>& stream);
void enqueue_reset(Lock& lock, const std::shared_ptr<Event>& event,
                   const std::shared_ptr<Stream>& stream);
bool is_complete(Lock& lock, const Event& event);
bool has_waiters(const Event& event);
// Does not fail for a fault before the event, but returns it if nothing has described it yet.
std::optional<Error> synchronize(Lock& lock, const Event& event, Clock::time_point deadline);
Clock::time_point completion_time(const Event& event);
float elapsed_ms(const Event& start, const Event& end);

}  // namespace emu
