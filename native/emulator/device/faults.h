// What a stream keeps of its failed tasks, and the exception callbacks that are told of them.
#pragma once

#include <deque>
#include <optional>

#include "acl/acl_rt.h"
#include "device/error.h"

struct rtExceptionInfo {
  uint32_t task;
  uint32_t stream;
  uint32_t thread;
  uint32_t device;
  uint32_t code;
};

namespace emu {

// The faults since a stream's last synchronisation. Needs the scheduler's lock.
class Faults {
 public:
  // `position` counts the stream's tasks.
  void add(uint64_t position, Error error);
  // The first fault that has not been described, or else the last. It clears them all.
  std::optional<Error> take();
  // The first that has not been described and lies before `position`. It stays a fault.
  std::optional<Error> describe_before(uint64_t position);

 private:
  struct Fault {
    uint64_t position;
    Error error;
  };

  std::deque<Fault> undescribed_;
  std::optional<Error> described_;
};

// Call the rest with or without the scheduler's lock, but `run_exception_callbacks` only without.

// One slot for all callers. Null empties it.
void set_exception_callback(aclrtExceptionInfoCallback callback);
void register_exception_callback(aclrtExceptionInfoCallback callback, bool is_wanted);
void post_exception(const aclrtExceptionInfo& info);
// A device's runtime learns of a fault when a host thread reclaims the task: in a synchronisation,
// or in the query of a timing event. Other queries tell nothing, so neither do ours.
void run_exception_callbacks();

}  // namespace emu
