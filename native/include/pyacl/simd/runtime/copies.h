// Copies between GM and UB.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simd/types.h"

namespace pyacl::simd {

enum class Route : uint8_t { kGmToUb, kUbToGm, kUbToUb };

struct Copy {
  const char* api;
  Route route;
  void* dst;
  const void* src;
  uint32_t element_bytes;
};

// A gap runs from the end of one burst to the start of the next.
struct Bursts {
  uint32_t count;
  uint32_t length;
  int64_t src_gap;
  int64_t dst_gap;
};

struct Padding {
  uint32_t left;  // In elements.
  uint32_t right;
  const void* value;  // Null for garbage.
};

// Tells observers of a size that is no multiple of 32 bytes.
void check_whole_blocks(const Copy& copy, uint64_t bytes);
// Rounds down to 32 bytes.
void copy_contiguous(const Copy& copy, uint64_t bytes);
// The length and both gaps are in units of 32 bytes.
void copy_blocks(const Copy& copy, const Bursts& bursts);
// The length and the gap in GM are in bytes, the gap in UB in units of 32 bytes.
void copy_bytes(const Copy& copy, const Bursts& bursts, const Padding& padding = {});

}  // namespace pyacl::simd
