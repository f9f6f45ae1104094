// What the rest of the emulator tells the profiler. Call only if is_on().
#pragma once

#include <atomic>
#include <cstdint>

namespace emu {

struct Stream;
class Work;

namespace profile {

inline std::atomic<bool> is_profiling{false};
inline bool is_on() { return is_profiling.load(std::memory_order_relaxed); }

// Numbers work in the order in which it is made, which does not depend on timing.
uint64_t next_number();
// Needs the scheduler's lock.
void completed(const Stream& stream, const Work& work, bool failed);

}  // namespace profile
}  // namespace emu
