// Comparing and selecting the elements of one repeat or register, which lie in a row.
#pragma once

#include "pyacl/simd/runtime/comparison.h"

namespace pyacl::simd {

constexpr uint32_t kMostLanes = 256;

inline bool bit_at(const uint8_t* bits, size_t i) { return bits[i / 8] >> i % 8 & 1; }

// Gives each of `results` 1 or 0.
void compare_lanes(Type type, CMPMODE mode, uint8_t* results, const void* a, const void* b,
                   uint32_t lanes);

// Fills `bytes` bytes, a multiple of 8, with copies of one element.
void broadcast_element(void* dst, size_t bytes, const void* element, size_t size);

}  // namespace pyacl::simd
