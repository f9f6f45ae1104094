// aclInit and aclFinalize: their reference count and the configuration file. Needs the lock.
#pragma once

#include <cstddef>
#include <cstdint>

namespace emu {

void initialize(const char* config_path);
void finalize();
// Returns how many references remain.
uint64_t drop_reference();

// What a device gives each SIMT thread. This one needs no lock.
size_t simt_stack_bytes();

}  // namespace emu
