// The chips that can be emulated. Their figures are in pyacl_gather/_toolkit/chip_table.py.
#pragma once

#include <cstdint>
#include <string>

#include "device/chip_table.h"

namespace emu {

constexpr const Architecture& architecture(Arch arch) {
  size_t row = 0;
  while (kArchitectures[row].arch != arch) ++row;  // The enum is made from these rows.
  return kArchitectures[row];
}

// For an architecture that runs kernels.
constexpr const CostRow& cost_row(Arch arch) {
  size_t row = 0;
  while (kCostRows[row].arch != arch) ++row;
  return kCostRows[row];
}

constexpr size_t ub_bytes_of(Arch arch) { return architecture(arch).ub_bytes; }

struct Chip {
  std::string name;
  Arch arch;
  int ai_cores;
  int vector_cores;

  const Architecture& traits() const { return architecture(arch); }
  size_t ub_bytes() const { return traits().ub_bytes; }
  // A3 shares the architecture of A2.
  bool is_a2_or_later() const { return arch == Arch::kA2 || traits().is_regbase; }
};

// What differs between chips with the same cores. CANN gives 0 as the HBM of some.
struct Memories {
  const char* pattern;
  uint64_t l2_mib;
  uint64_t hbm_bytes;
  uint64_t hbm_rate;
};

// Takes a chip's full name. Null if its figures are not published.
const Memories* find_memories(const char* chip);

// Takes a chip or a family, in any case, with or without "Ascend". Throws for any other name.
Chip find_chip(const std::string& name);

}  // namespace emu
