// The exact counters. docs/reference/profiler.md says what each means.
#pragma once

#include <array>
#include <cstdint>

// clang-format off
#define PYACL_COUNTERS(X) \
  X(aiv_mte2_instructions) X(mte2_bytes) X(mte2_bursts) \
  X(aiv_mte3_instructions) X(mte3_bytes) X(mte3_bursts) \
  X(vector_instructions) X(vector_active_lanes) X(vector_lanes) X(ub_bank_conflicts) \
  X(scalar_gm_accesses) X(scalar_ub_accesses) \
  X(flag_waits) X(queue_waits) X(barriers) \
  X(simt_warps) X(simt_gm_requests) X(simt_gm_transactions) X(simt_gm_bytes) X(simt_ub_requests) \
  X(simt_active_lanes) X(simt_divergent_requests) X(gm_atomics) X(ub_atomics)
// clang-format on

namespace emu::profile {

struct Counters {
#define PYACL_FIELD(name) uint64_t name = 0;
  PYACL_COUNTERS(PYACL_FIELD)
#undef PYACL_FIELD

  void add(const Counters& other) {
#define PYACL_ADD(name) name += other.name;
    PYACL_COUNTERS(PYACL_ADD)
#undef PYACL_ADD
  }

  template <class Visit>
  void for_each(Visit visit) const {
#define PYACL_VISIT(name) visit(#name, name);
    PYACL_COUNTERS(PYACL_VISIT)
#undef PYACL_VISIT
  }
};

// What one line of source has done.
struct LineProfile {
  // Sums of whole numbers do not depend on the order of the blocks.
  static uint64_t picoseconds(double ns) { return static_cast<uint64_t>(ns * 1000 + 0.5); }

  void add(const LineProfile& other) {
    counters.add(other.counters);
    for (size_t pipe = 0; pipe < busy_ps.size(); ++pipe) busy_ps[pipe] += other.busy_ps[pipe];
    waiting_ps += other.waiting_ps;
    conflict_ps += other.conflict_ps;
  }

  Counters counters;
  // These are estimates. The pipes are S, V, MTE2 and MTE3.
  std::array<uint64_t, 4> busy_ps{};
  uint64_t waiting_ps = 0;
  uint64_t conflict_ps = 0;
};

}  // namespace emu::profile
