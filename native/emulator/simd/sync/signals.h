// How blocks tell each other that they have got somewhere.
#pragma once

#include "pyacl/simd/runtime/sync.h"
#include "simd/state.h"

namespace pyacl::simd {

// A counter that the launch's blocks share, one for each place and number. It starts at 0.
class SharedCounter {
 public:
  SharedCounter(const void* place, uint32_t number);

  uint32_t value() const { return __atomic_load_n(counter_, __ATOMIC_RELAXED); }
  // Returns the old value, and orders nothing.
  uint32_t take_ticket() const { return __atomic_fetch_add(counter_, 1, __ATOMIC_RELAXED); }
  // What a block did before it raises the counter is over for those that await the same round.
  void raise(uint32_t round) const;
  void await(uint32_t target, uint32_t round, const char* what) const;

 private:
  uint32_t* counter_;
};

// Faults unless all blocks can be alive at once.
void require_all_blocks_alive(const char* api);
void require_vector_core_pipe(Pipe pipe, const char* api);

// The numbers of PipeEvent::kRelease and kAcquire.
constexpr int kMutexes = 32;
constexpr int kCrossCoreFlags = 16;
constexpr int kFirstCrossCoreToken = kMutexes;
constexpr int kSyncAllToken = kFirstCrossCoreToken + kCrossCoreFlags;
static_assert(kSyncAllToken < kPipeTokens);

}  // namespace pyacl::simd
