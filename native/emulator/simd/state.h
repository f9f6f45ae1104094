// What the SIMD operations remember while a block runs, and the checks that they share.
#pragma once

#include "aicore/observer.h"
#include "device/handles.h"
#include "pyacl/simd/types.h"

namespace pyacl::simd {

using emu::is_observed;
using emu::notify;
using emu::Observer;

constexpr int kPipes = 4;
constexpr int kEventIds = 8;

// A value for each ordered pair of pipes.
class PerPipePair {
 public:
  uint8_t& operator()(Pipe from, Pipe to) { return values_[int(from)][int(to)]; }

 private:
  uint8_t values_[kPipes][kPipes];
};

// What the block's TPipe has handed out.
struct Layout {
  size_t bytes;
  int buffers;
  PerPipePair reserved_ids;
  PerPipePair queued_ids;  // Those of the flags that queues have set.
};

struct State {
  PerPipePair flags;  // One bit for each event id.
  void* pipe;
  Layout layout;
  void** parts;  // Those of per_block that the block has used, and null for the others.
};

State& start_state();

inline State& state() {
  const Block* block = running_block;
  return block && block->simd_state ? *static_cast<State*>(block->simd_state) : start_state();
}

// An index into State::parts.
int new_part();

template <class T>
inline const int kPartOf = new_part();

// The running block's own T, which starts as T{}: a mode, or a special register.
template <class T>
T& per_block() {
  struct Slot {
    T value;
  };
  void*& part = state().parts[kPartOf<T>];
  if (!part) part = &(emu::per_thread<Slot>().value = T{});
  return *static_cast<T*>(part);
}

constexpr size_t round_up_to_block(size_t bytes) {
  return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
}

[[noreturn]] void fault_on_operand(const void* address, const char* api, const char* role);

// Faults unless a UB operand has memory and starts on 32 bytes.
inline void require_aligned(const void* address, const char* api, const char* role) {
  if (!address || reinterpret_cast<uintptr_t>(address) % kBlockBytes) {
    fault_on_operand(address, api, role);
  }
}

// Announces an aligned UB operand.
inline void use_operand(Access kind, Pipe pipe, const void* address, size_t bytes, const char* api,
                        const char* role) {
  require_aligned(address, api, role);
  access(Space::kUb, kind, pipe, address, bytes, api);
}

inline bool overlap(const void* a, size_t a_bytes, const void* b, size_t b_bytes) {
  const auto first = reinterpret_cast<uintptr_t>(a), second = reinterpret_cast<uintptr_t>(b);
  return first < second + b_bytes && second < first + a_bytes;
}

void require_same_or_disjoint(const void* dst, size_t dst_bytes, const void* src, size_t src_bytes,
                              const char* api);

void require_in_range(const char* api, const char* name, int64_t value, int64_t low, int64_t high);

// Faults on a negative count. A count of 0 does nothing.
bool has_elements(int64_t count, const char* api);

ptrdiff_t ub_offset(const void* address);

}  // namespace pyacl::simd
