// An estimated time, with what it is made of. The costs are in _toolkit/chip_table.py.
#pragma once

#include <array>
#include <cmath>

#include "device/chip_table.h"

namespace emu::profile {

// In nanoseconds for one of each.
using Costs = std::array<double, kCostCount>;

// It is linear in the costs, so `amounts` lets them be fitted without running the kernel again.
struct Time {
  void add(const Costs& costs, Cost cost, double amount) {
    amounts[static_cast<int>(cost)] += amount;
    ns += amount * costs[static_cast<int>(cost)];
  }
  void add(const Time& other, double factor = 1) {
    ns += factor * other.ns;
    for (size_t i = 0; i < kCostCount; ++i) amounts[i] += factor * other.amounts[i];
  }
  // Returns by how much it has moved.
  double wait_for(const Time& other) {
    const double before = ns;
    if (other.ns > ns) *this = other;
    return ns - before;
  }

  double ns = 0;
  std::array<double, kCostCount> amounts{};
};

// Two limits that overlap, but not perfectly: a little more than the greater.
inline Time overlapped(const Time& a, const Time& b) {
  Time both;
  const double whole = std::cbrt(a.ns * a.ns * a.ns + b.ns * b.ns * b.ns);
  if (whole == 0) return both;
  both.add(a, a.ns * a.ns / (whole * whole));
  both.add(b, b.ns * b.ns / (whole * whole));
  return both;
}

}  // namespace emu::profile
