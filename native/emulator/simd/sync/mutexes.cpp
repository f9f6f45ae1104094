// The mutexes between the pipes of dav-3510. The pipes run in program order, so none ever waits.
#include "simd/sync/signals.h"

namespace pyacl::simd {
namespace {

// The others are the system's.
constexpr uint32_t kAllocatedMutexes = 28;

struct PipeMutex {
  bool is_locked = false;
  bool blocks = false;
  Pipe holder = Pipe::kAll;
};

struct PipeMutexes {
  PipeMutex of_id[kMutexes];
  uint32_t allocated = 0;
};

PipeMutex& pipe_mutex(Pipe pipe, uint32_t id, const char* api) {
  require_vector_core_pipe(pipe, api);
  if (pipe == Pipe::kAll) fault("%s: name one pipe, and not PIPE_ALL", api);
  if (id >= kMutexes) fault("%s: the mutex id is %u, but must be 0 to 31", api, id);
  return per_block<PipeMutexes>().of_id[id];
}

}  // namespace

void lock_mutex(Pipe pipe, uint32_t id, bool blocks, const char* api) {
  PipeMutex& mutex = pipe_mutex(pipe, id, api);
  if (mutex.is_locked) {
    fault("%s: PIPE_%s has locked mutex %u already. Unlock it before any pipe locks it again", api,
          emu::name_of(mutex.holder), id);
  }
  // A pipe does not wait for its own unlock.
  const bool follows_itself = mutex.holder == pipe && mutex.blocks;
  if (blocks && !follows_itself) pipe_event(PipeEvent::kAcquire, pipe, pipe, id);
  mutex = {true, blocks, pipe};
}

void unlock_mutex(Pipe pipe, uint32_t id, bool blocks, const char* api) {
  PipeMutex& mutex = pipe_mutex(pipe, id, api);
  if (!mutex.is_locked || mutex.holder != pipe || mutex.blocks != blocks) {
    fault("%s: PIPE_%s does not hold mutex %u. Lock it first, with the same pipe and mode", api,
          emu::name_of(pipe), id);
  }
  mutex.is_locked = false;
  pipe_event(PipeEvent::kRelease, pipe, pipe, id);
}

uint8_t allocate_mutex() {
  uint32_t& allocated = per_block<PipeMutexes>().allocated;
  const uint32_t id = __builtin_ctz(~allocated);
  if (id == kAllocatedMutexes) {
    fault("AllocMutexID: all %u ids are in use. Return some with ReleaseMutexID", id);
  }
  allocated |= 1 << id;
  return id;
}

void release_mutex(uint32_t id) {
  uint32_t& allocated = per_block<PipeMutexes>().allocated;
  if (id >= kAllocatedMutexes || !(allocated >> id & 1)) {
    fault("ReleaseMutexID: the id %u does not come from AllocMutexID, or has been released", id);
  }
  allocated &= ~(1 << id);
}

}  // namespace pyacl::simd
