#include "simd/state.h"

#include <cstdlib>

namespace pyacl::simd {

namespace {

constexpr int kMostParts = 32;

struct Storage {
  State state;
  void* parts[kMostParts];
};

}  // namespace

int new_part() {
  static int count = 0;  // Only the library's static initialisers call this.
  if (count == kMostParts) std::abort();
  return count++;
}

State& start_state() {
  if (!running_block) fault("the SIMD API can only be used inside a kernel");
  // A thread runs one block at a time.
  Storage& storage = emu::per_thread<Storage>() = {};
  storage.state.parts = storage.parts;
  this_block().simd_state = &storage.state;
  return storage.state;
}

ptrdiff_t ub_offset(const void* address) {
  return reinterpret_cast<intptr_t>(address) - reinterpret_cast<intptr_t>(this_block().ub);
}

void fault_on_operand(const void* address, const char* api, const char* role) {
  if (!address) {
    fault("%s: the %s has no memory. Take it from a buffer that InitBuffer has set up", api, role);
  }
  access(Space::kUb, Access::kRead, Pipe::kVector, address, 1, api);  // It may not be UB at all.
  fault(
      "%s: the %s starts at UB offset %td, but UB operands must be aligned to 32 bytes, views "
      "included",
      api, role, ub_offset(address));
}

void require_same_or_disjoint(const void* dst, size_t dst_bytes, const void* src, size_t src_bytes,
                              const char* api) {
  if (dst != src && overlap(dst, dst_bytes, src, src_bytes)) {
    fault(
        "%s: the destination (%zu bytes at UB offset %td) partly overlaps a source (%zu bytes at "
        "%td). They must coincide or be disjoint",
        api, dst_bytes, ub_offset(dst), src_bytes, ub_offset(src));
  }
}

void require_in_range(const char* api, const char* name, int64_t value, int64_t low, int64_t high) {
  if (value >= low && value <= high) return;
  fault("%s: %s is %ld, but must be %ld to %ld", api, name, value, low, high);
}

bool has_elements(int64_t count, const char* api) {
  if (count < 0) fault("%s: the count is %ld, but must not be negative", api, count);
  if (count == 0) notify(&Observer::on_empty_instruction);
  return count > 0;
}

}  // namespace pyacl::simd
