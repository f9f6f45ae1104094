// What the environment says about the emulated machine.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/chip.h"

namespace emu {

// The host's vector instructions that operators use.
enum class Simd { kPortable, kAvx2, kAvx512, kNeon };

struct Settings {
  bool release_8_1;
  int devices;
  size_t device_bytes;
  size_t threads;
  uint32_t seed;  // For the order of blocks and warps.
  bool faults_on_flags;
  Simd simd;
  size_t executor_cache_limit;
};

// Read once, on first use. Throws while a variable has a bad value.
const Settings& settings();

// Whether PYACL_GATHER_CHECK asks for that. Never throws.
bool checks_whole_program();

const Chip& chip();

// A null name selects the chip that the environment names.
Chip chip_named(const char* name);
void use_chip(Chip chip);
// Changes the default, unless a chip is in use already or the environment names one.
void prefer_chip(const char* name);

// Host memory that can still be had without swapping or hitting a container's limit.
size_t available_host_bytes();

}  // namespace emu
