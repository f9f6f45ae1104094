// The C API's system variables.
#pragma once

#include "pyacl/simd/builtins.h"

// It resets masks and modes that the emulator has no way to change.
inline void asc_init() {}

inline int64_t asc_get_block_idx() { return get_block_idx(); }
inline int64_t asc_get_block_num() { return get_block_num(); }

inline uint64_t asc_get_phy_buf_addr(uint64_t offset) {
  if (pyacl::kIsInstrumented) tell_observers(pyacl::Note::kPlainUbAddress);
  return reinterpret_cast<uint64_t>(pyacl::this_block().ub) + offset;
}
