// A device's default context, with the streams and memory that we have in it.
#pragma once

#include <atomic>
#include <set>
#include <shared_mutex>

#include "memory/pool.h"
#include "stream/waiting.h"

namespace pg {

class BackgroundWait;

class Context {
 public:
  // A context object lasts for ever, whether or not its device is open.
  static Context& of(int device);
  static std::vector<Context*> all();

  explicit Context(int device) : device_(device) {}

  void open();
  // Returns whether the streams made since `serial`, and the default one, were idle.
  bool close(uint64_t serial, bool reset);
  // False also if another library has reset the device, which leaves all our handles dead.
  bool is_open() const noexcept;
  int device() const { return device_; }
  aclrtContext handle() const { return handle_; }
  std::pair<size_t, size_t> memory_info(const ContextGuard& guard) const;
  // Remembers a context that a caller had, if it is another one of this device.
  void note_other(aclrtContext other);
  // The latest comes first.
  std::vector<aclrtContext> others() const;

  // These two count one more name for the stream.
  std::shared_ptr<Stream> create_stream(bool is_ordered);
  // Whichever of our records has this handle, or a new one that owns nothing.
  std::shared_ptr<Stream> track_stream(aclrtStream handle);
  bool is_tracked(aclrtStream handle);
  std::shared_ptr<Stream> default_stream();
  std::vector<std::shared_ptr<Stream>> streams();
  // These two need state_mutex().
  const std::vector<std::shared_ptr<Stream>>& streams_while_locked() const { return streams_; }
  void forget(const Stream& stream);
  void release_workspaces();

  // Each returns false at the deadline.
  bool synchronize(Clock::time_point deadline);
  bool drain(uint64_t serial, Clock::time_point deadline);

  // Whether a device synchronisation may have taken faults that it has not raised. Needs
  // state_mutex().
  bool may_hold_faults() const { return device_wait_ != nullptr; }
  // Has the next `synchronize` throw a fault that no stream can.
  void postpone(const Failure& fault);

  // Under stop-on-failure one fault ends the context.
  [[noreturn]] void die(Failure fault);
  bool is_dead() const { return is_dead_; }
  void require_alive() const;

  // Shared while a stream's outcome is collected. A device synchronisation can take any stream's
  // fault, so it holds this alone until it has blamed them.
  std::shared_mutex outcomes;
  // Held while the results of index checks are read and faults are given out. It is taken after a
  // stream's turn, and before state_mutex().
  std::mutex judging;
  // Calls in progress, events and plans. While there are any, the device is not reset.
  mutable std::atomic<int> users{0};

  Pool device_pool{*this, false};
  Pool pinned_pool{*this, true};
  // What other libraries' graphs use, until the runtime is closed. Guarded by state_mutex().
  std::set<std::shared_ptr<Block>> foreign_graph_blocks;

 private:
  bool finish_others(const ContextGuard& guard, std::shared_ptr<BackgroundWait>& own);

  const int device_;
  std::mutex opening_;
  std::atomic<aclrtContext> handle_{nullptr};
  std::atomic<bool> is_dead_{false};
  // Guarded by state_mutex().
  std::shared_ptr<const Failure> cause_of_death_, postponed_;
  std::vector<std::shared_ptr<Stream>> streams_;  // The default stream is the first.
  aclrtStream default_handle_ = nullptr;
  std::vector<aclrtContext> others_;
  std::shared_ptr<BackgroundWait> device_wait_;
};

// After a timeout or Ctrl-C, this thread's next device synchronisation is a new one.
void give_up_device_wait();

// Counts as one of a context's users.
class ContextUser {
 public:
  explicit ContextUser(const Context& context) : users_(context.users) { ++users_; }
  ~ContextUser() { --users_; }
  ContextUser(const ContextUser&) = delete;
  ContextUser& operator=(const ContextUser&) = delete;

 private:
  std::atomic<int>& users_;
};

// Makes a context current for a scope, and then gives the thread its own back.
// Functions that call ACL take one as proof.
class ContextGuard {
 public:
  explicit ContextGuard(const Context& context) : user_(context), previous_(enter(context)) {}
  ~ContextGuard() { leave(previous_); }

  // Returns the context to go back to, if any.
  static aclrtContext enter(const Context& context);
  static void leave(aclrtContext previous);

  // The thread's own context, if that is another one.
  aclrtContext previous() const { return previous_; }

 private:
  ContextUser user_;
  aclrtContext previous_;
};

}  // namespace pg
