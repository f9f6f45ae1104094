// The chips that can be emulated, and the figures in which they differ.
#pragma once

#include <cstddef>
#include <string>

namespace emu {

enum class Arch { k910 = 1001, k310P = 2002, k310B = 3002, kA2 = 2201, k950 = 3510 };

constexpr size_t ub_bytes_of(Arch arch) {
  return 1024 * (arch == Arch::kA2 ? 192 : arch == Arch::k950 || arch == Arch::k310B ? 248 : 256);
}

struct Chip {
  std::string name;
  Arch arch;
  int ai_cores;
  int vector_cores;

  // A3 shares the architecture of A2.
  bool is_a2_or_later() const { return arch == Arch::kA2 || arch == Arch::k950; }
  size_t max_streams() const { return is_a2_or_later() ? 1984 : arch == Arch::k310B ? 512 : 1024; }
  size_t ub_bytes() const { return ub_bytes_of(arch); }
  size_t max_events() const { return arch == Arch::k310P ? 1023 : 65536; }
  size_t queue_depth() const { return arch == Arch::kA2 ? 2013 : arch == Arch::k950 ? 2014 : 2042; }
};

// Takes a chip or a family, in any case, with or without "Ascend". Throws for any other name.
Chip find_chip(const std::string& name);

}  // namespace emu
