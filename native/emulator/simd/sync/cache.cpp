// The data cache of a core. The host's caches are coherent, so no value ever needs to move.
#include <atomic>

#include "aicore/core.h"
#include "simd/sync/signals.h"

namespace pyacl::simd {
namespace {

// A fence that ThreadSanitizer understands.
void order_memory() {
  static std::atomic<uint32_t> order;
  order.fetch_add(1);
}

}  // namespace

void flush_cache(const volatile void* line) {
  if (!running_block) return;
  const void* const address = const_cast<const void*>(line);
  order_memory();
  notify(&Observer::on_cache_flushed, address);
  emu::this_core().polls().note_read(address);
}

void wait_for_memory(bool includes_ub) {
  order_memory();
  if (includes_ub) pipe_event(PipeEvent::kBarrier, Pipe::kAll, Pipe::kAll, 0);
}

}  // namespace pyacl::simd
