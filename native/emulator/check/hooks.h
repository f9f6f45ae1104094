// What the rest of the emulator tells the checker about streams and memory. Call only if is_on().
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <string>

#include "check/clock.h"

namespace emu {

struct Allocation;
struct Signal;
struct Stream;
class Work;

namespace check {

class Footprint;
struct Origin;
struct Run;

inline std::atomic<bool> is_checking{false};
inline bool is_on() { return is_checking.load(std::memory_order_relaxed); }

// `height` rows of `width` bytes.
struct HostRows {
  const void* start;
  size_t width, height, pitch;
};

// What the checker keeps with each stream. The scheduler's lock guards it.
struct Timeline {
  struct Submission {
    uint64_t position;
    SharedClock host;
    std::shared_ptr<Run> run;  // Only work has one.
  };

  // A clock has an entry for each line, so a closed stream's line goes to a new stream, whose tasks
  // are numbered on from there.
  struct Line {
    uint64_t id;
    uint64_t start = 0;
    uint64_t end = 0;
    uint64_t last_work = 0;
  };

  std::shared_ptr<Line> line;  // Given on first use.
  SharedClock after;
  std::deque<Submission> submissions;
  std::shared_ptr<Run> running;
};

// These need the scheduler's lock. `work` is null for gates and markers.
void note_origin(Work& work);
void submitted(Stream& stream, Work* work);
// The stream's first task is about to run, to wait or to be dropped.
void reached(Stream& stream, bool cancelled);
void completed(Stream& stream, Work& work, bool failed);
// Everything that is over once the stream has come to where it is.
SharedClock progress_of(Stream& stream);
// The host has learnt that all this is over.
void observed(const SharedClock& progress);
// A callback may have told it.
void announced(Stream& stream);
void callback_queued();

// The next work of this thread has this argument. Tensors and copies also say how far they reach.
void expect(const char* user, const char* name, const void* address, size_t bytes = 0);
// Call after a synchronous copy or fill.
void ran_on_host(Work& work);

// Call these without the lock of Memory.
void allocated(const std::shared_ptr<Allocation>& allocation);
void freed(const std::shared_ptr<Allocation>& allocation);

// Objects that the program has to destroy. `kind` must last for ever.
void created(const void* handle, const char* kind, size_t bytes = 0);
void destroyed(const void* handle);

}  // namespace check
}  // namespace emu
