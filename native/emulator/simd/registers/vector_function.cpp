// What lasts for one call of a vector function: its loops' iterations, and the order of its stores.
#include <algorithm>
#include <iterator>

#include "pyacl/simd/runtime/sync.h"
#include "simd/registers/transfers.h"

namespace pyacl::simd {
namespace {

struct RunningFunction {
  struct Loop {
    const void* site;
    uint32_t iterations;
  };

  bool is_running;
  uint32_t loop_count;
  Loop loops[64];
  // The registers stored since the last barrier. Beyond a device's 32, the oldest are forgotten.
  uint32_t store_count;
  const void* stored[32];
};

bool was_stored(const RunningFunction& function, const void* lanes) {
  const auto* end =
      function.stored + std::min<size_t>(function.store_count, std::size(function.stored));
  return std::find(function.stored, end, lanes) != end;
}

}  // namespace

void mark_vector_function(bool is_entered) {
  RunningFunction& function = per_block<RunningFunction>();
  function.is_running = is_entered;
  function.loop_count = function.store_count = 0;
}

AddressRegister next_iteration(const char* api, const void* site, uint32_t stride_bytes) {
  RunningFunction& function = per_block<RunningFunction>();
  if (!function.is_running) {
    fault("%s: the emulator counts iterations only in a function that asc_vf_call started", api);
  }
  auto* const end = function.loops + function.loop_count;
  auto* loop = std::find_if(function.loops, end, [&](auto& each) { return each.site == site; });
  if (loop == std::end(function.loops)) {
    fault("%s: the emulator has room for 64 of these in a vector function", api);
  }
  if (loop == end) function.loops[function.loop_count++] = {site, 0};
  return {int32_t(loop->iterations++ * stride_bytes)};
}

void order_loads_after_stores(const char* api) {
  barrier(Pipe::kVector, api);
  if (is_observed()) per_block<RunningFunction>().store_count = 0;
}

void remember_store(const void* lanes) {
  RunningFunction& function = per_block<RunningFunction>();
  if (!function.is_running || was_stored(function, lanes)) return;
  function.stored[function.store_count++ % std::size(function.stored)] = lanes;
}

void note_load_into(const void* lanes) {
  if (is_observed() && was_stored(per_block<RunningFunction>(), lanes))
    order_loads_after_stores("");
}

}  // namespace pyacl::simd
