// Telling kernels of another ABI before they are loaded, which would end the process.
#pragma once

namespace emu::abi {

bool has_stale_kernels(const char* path);

}  // namespace emu::abi
