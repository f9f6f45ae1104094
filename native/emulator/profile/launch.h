// What the blocks of one launch hand in, and the estimate that follows from it.
#pragma once

#include <unordered_map>

#include "aicore/kernel.h"
#include "check/code.h"
#include "profile/counters.h"
#include "profile/modelled_time.h"
#include "profile/traffic.h"
#include "pyacl/simd/instructions.h"

namespace emu::profile {

using check::Line;
using pyacl::Pipe;

constexpr int kPipes = 4;

struct BlockProfile {
  Counters counters;
  uint64_t ub_peak_bytes = 0;
  Time time;
};

// A stretch in which a pipe works for one line.
struct Slice {
  Pipe pipe;
  double start_ns, end_ns;
  const Line* line;
};

// The atomics on one address.
struct Atomics {
  void add(const Atomics& other);

  uint64_t serial = 0;  // Those that take turns with all others in their cache line.
  uint64_t posted = 0;  // Those that a warp sends together, and does not wait for.
  const Line* line = nullptr;
};

struct InstructionCount {
  uint64_t calls, elements;
};
using InstructionCounts = std::array<InstructionCount, std::size(pyacl::simd::kInstructions)>;

// The two pipes and the id of a flag. Ids from 8 on stand for the buffers of queues.
using Flag = std::tuple<Pipe, Pipe, int>;
struct Waits {
  uint64_t count = 0, waiting_ps = 0;
};

struct Launch {
  static constexpr size_t kMostSlices = 2000;

  Launch(const Kernel& kernel, const Costs& given);

  const Costs costs;
  const uint64_t l2_bytes;
  const uint32_t cores, active_cores;
  const pyacl::Entry instrumented;
  const Clock::time_point start = Clock::now();
  LaunchTraffic traffic;
  std::vector<BlockProfile> blocks;
  std::vector<Slice> slices;  // Of block 0.

  std::mutex mutex;  // For the rest.
  std::map<const Line*, LineProfile> lines;
  std::map<Flag, Waits> waits;
  InstructionCounts instructions{};
  std::unordered_map<uintptr_t, Atomics> atomics;
  uint32_t most_threads = 0;
  uint64_t operations = 0;  // Those that the source spells out.
  // The amounts of each pipe's busy time, in sixteenths.
  std::array<std::array<uint64_t, kCostCount>, kPipes> busy{};
  // When the last block came to a meeting. Rounds take two places by turns.
  std::map<std::pair<const void*, uint32_t>, std::pair<Time, uint32_t>> meetings;
};

// The launch takes `overhead` and the longest of the limits.
struct Estimate {
  explicit Estimate(const Launch& launch);

  Time overhead;
  Time cores, gm, l2, atomics;
  std::array<Time, kPipes> busy;  // For an average block.
  Traffic traffic;
  Atomics hottest;  // Those on the address that has the most.
};

}  // namespace emu::profile
