// Moving the lanes of a register, or whatever an observer keeps for each of its bytes.
#pragma once

#include <cstring>

#include "pyacl/simd/types.h"

namespace pyacl::simd {

inline void permute(uint8_t* result, const void* src, const void* index, uint32_t lane_bytes) {
  for (uint32_t at = 0; at < kVectorBytes; at += lane_bytes) {
    // Lanes divide 256, so the lowest byte of an index decides.
    const uint32_t from = static_cast<const uint8_t*>(index)[at] * lane_bytes % kVectorBytes;
    std::memcpy(result + at, static_cast<const uint8_t*>(src) + from, lane_bytes);
  }
}

}  // namespace pyacl::simd
