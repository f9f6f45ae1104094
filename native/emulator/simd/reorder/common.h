// What reductions, sorts, gathers and transposes share.
#pragma once

#include <algorithm>
#include <cstring>
#include <initializer_list>

#include "pyacl/simd/runtime/reorder.h"
#include "simd/advanced/tmp_buffer.h"
#include "simd/elements.h"
#include "simd/repeats.h"

namespace pyacl::simd {

inline uint8_t* byte_at(const void* start, size_t offset) {
  return static_cast<uint8_t*>(const_cast<void*>(start)) + offset;
}

constexpr size_t divide_up(size_t a, size_t b) { return (a + b - 1) / b; }
constexpr size_t round_up(size_t a, size_t b) { return divide_up(a, b) * b; }

// For the few operands that need less than 32 bytes.
void require_aligned_to(size_t alignment, const void* address, const char* api, const char* role);
void require_whole_blocks(const char* api, const char* name, size_t elements, size_t size);

// Announces the instruction, and a source and a destination that must not overlap.
void begin_call(const UbCall& call, size_t dst_elements, size_t src_elements);
// The same, but the two may start at one address.
void begin_call_in_place(const UbCall& call, size_t dst_elements, size_t src_elements);

// Copies one element, which has been announced.
inline void copy_element(void* dst, const void* src, size_t size) {
  switch (size) {
    case 2:
      std::memmove(dst, src, 2);
      break;
    case 4:
      std::memmove(dst, src, 4);
      break;
    default:
      std::memmove(dst, src, size);
  }
  notify(&Observer::on_copied, dst, src, size);
}

// Prepares a destination whose results have padding between them. That counts as written even if it
// is garbage, since a correct kernel copies it out with the rest.
inline void fill_padding(void* dst, size_t bytes, uint8_t value) {
  std::memset(dst, value, bytes);
  notify(&Observer::on_filled, dst, bytes, true);
}

// The steps are in elements.
struct Axis {
  size_t count;
  size_t dst_step;
  size_t src_step;
};

// Copies along nested axes, the outermost first. The caller has announced both operands.
void rearrange(void* dst, const void* src, size_t size, const Axis* axes, size_t rank);
inline void rearrange(void* dst, const void* src, size_t size, std::initializer_list<Axis> axes) {
  rearrange(dst, src, size, axes.begin(), axes.size());
}

}  // namespace pyacl::simd
