// Which devices are open, and which contexts and streams exist. Needs the scheduler's lock.
#pragma once

#include <map>

#include "device/handles.h"
#include "device/scheduler.h"

namespace emu {

void require_device(int64_t device);

// Turns an ACL timeout, in milliseconds or -1, into a deadline.
Clock::time_point deadline_after(int32_t timeout_ms);

class Runtime {
 public:
  void set_device(int device);
  void reset_device(Lock& lock, int device, bool force);
  bool is_set(int device) { return devices_[device].default_context != nullptr; }
  // Gives threads without a context that of this device.
  void set_default_device(std::optional<int> device) { default_device_ = device; }

  void* create_context(int device);
  void destroy_context(Lock& lock, const void* handle);
  void set_current(const void* handle);
  bool has_current() const;
  std::shared_ptr<Context> current();

  std::shared_ptr<Stream> create_stream(const std::shared_ptr<Context>& context);
  void destroy_stream(Lock& lock, const void* handle, bool force);
  // A stream of any context. Null stands for the current context's default stream.
  std::shared_ptr<Stream> stream(const void* handle);
  // The same, but it must belong to the current context.
  std::shared_ptr<Stream> own_stream(const void* handle);

  size_t context_count() const { return contexts_.size(); }
  size_t stream_count() const { return streams_.size(); }

 private:
  struct Device {
    std::shared_ptr<Context> default_context;
    int references = 0;
    std::vector<std::shared_ptr<Context>> contexts;
  };

  std::shared_ptr<Context> open_context(int device);
  std::shared_ptr<Context> find_context(const void* handle) const;
  void close_context(Lock& lock, std::shared_ptr<Context> context, bool force);
  void close_stream(Lock& lock, std::shared_ptr<Stream> stream, bool force);

  std::map<int, Device> devices_;
  HandleTable<Context> contexts_;
  HandleTable<Stream> streams_;
  std::optional<int> default_device_;
  int next_stream_id_ = 0;
};

inline Runtime& runtime() { return immortal<Runtime>(); }

// Waits for what is queued now, then throws the fault that it ran into, once.
void synchronize(Lock& lock, const std::vector<std::shared_ptr<Stream>>& streams,
                 Clock::time_point deadline = kForever);

}  // namespace emu
