#include "profile/launch.h"

#include <algorithm>

#include "device/settings.h"

namespace emu::profile {
namespace {

// Each block took its first read of a line for a miss, although another may have brought it in.
Time with_shared_lines(const Time& time, const Costs& costs, const Traffic& traffic) {
  if (!traffic.missed) return time;
  const double hits = time.amounts[int(Cost::gm_byte)] * (1 - traffic.gm_reads / traffic.missed);
  Time corrected = time;
  corrected.add(costs, Cost::gm_byte, -hits);
  corrected.add(costs, Cost::l2_byte, hits);
  return corrected;
}

// Each block goes to the core that is free first.
Time longest_core(const Launch& launch, const Traffic& traffic) {
  std::vector<Time> cores(launch.active_cores);
  const auto is_earlier = [](const Time& a, const Time& b) { return a.ns < b.ns; };
  for (const BlockProfile& block : launch.blocks) {
    Time& core = *std::min_element(cores.begin(), cores.end(), is_earlier);
    core.add(with_shared_lines(block.time, launch.costs, traffic));
  }
  return *std::max_element(cores.begin(), cores.end(), is_earlier);
}

bool is_before(const Line* a, const Line* b) {
  return a && (!b || std::tie(a->file, a->number) < std::tie(b->file, b->number));
}

}  // namespace

void Atomics::add(const Atomics& other) {
  serial += other.serial;
  posted += other.posted;
  if (is_before(other.line, line)) line = other.line;
}

Launch::Launch(const Kernel& kernel, const Costs& given)
    : costs(given),
      l2_bytes(cost_row(chip().arch).l2_bytes),
      cores(chip().vector_cores),
      active_cores(std::min(cores, kernel.call().blocks())),
      instrumented(check::instrumenting_failure(kernel.entry())
                       ? nullptr
                       : check::instrumented_entry_of(kernel.entry())),
      blocks(kernel.call().blocks()) {}

Estimate::Estimate(const Launch& launch) : traffic(launch.traffic.total(launch.l2_bytes)) {
  const Costs& costs = launch.costs;
  overhead.add(costs, Cost::launch, 1);
  overhead.add(costs, Cost::block, launch.blocks.size());
  overhead.add(costs, Cost::cold_start, traffic.gm_reads > 0);
  cores = longest_core(launch, traffic);
  gm.add(costs, Cost::gm_byte, traffic.gm_reads + traffic.gm_writes);
  l2.add(costs, Cost::l2_byte, traffic.l2);

  std::map<uintptr_t, Atomics> in_lines;
  for (const auto& [address, own] : launch.atomics) {
    Atomics& line = in_lines[address / kLineBytes];
    line.serial += own.serial;
    line.posted = std::max(line.posted, own.posted);
    const uint64_t count = own.serial + own.posted, most = hottest.serial + hottest.posted;
    if (count > most || (count == most && is_before(own.line, hottest.line))) hottest = own;
  }
  for (const auto& [number, line] : in_lines) {
    Time time;
    time.add(costs, Cost::serial_atomic, line.serial);
    time.add(costs, Cost::posted_atomic, line.posted);
    atomics.wait_for(time);
  }

  for (int pipe = 0; pipe < kPipes; ++pipe) {
    for (size_t cost = 0; cost < kCostCount; ++cost) {
      busy[pipe].add(costs, Cost(cost), launch.busy[pipe][cost] / 16.0 / launch.blocks.size());
    }
    busy[pipe] = with_shared_lines(busy[pipe], costs, traffic);
  }
}

}  // namespace emu::profile
