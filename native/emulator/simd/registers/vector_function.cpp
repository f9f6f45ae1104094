// What lasts for one call of a vector function: the order of its loads and stores.
#include <algorithm>
#include <iterator>

#include "pyacl/simd/runtime/sync.h"
#include "simd/registers/transfers.h"

namespace pyacl::simd {
namespace {

struct RunningFunction {
  bool is_running;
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
  if (is_observed()) per_block<RunningFunction>() = {is_entered, 0, {}};
}

void fault_on_missing_loops(const char* api) {
  fault(
      "%s: the emulator needs a loop around this call for each offset, in the same function and "
      "of the form for (uint16_t i = 0; i < n; ++i)",
      api);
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
