// What the formulas for tilings and temporary buffers share.
#pragma once

#include "simd/advanced/host.h"
#include "simd/advanced/tmp_buffer.h"

namespace pyacl::simd {

constexpr uint32_t align_up(uint32_t value, uint32_t unit) {
  return (value + unit - 1) / unit * unit;
}

constexpr uint32_t align_down(uint32_t value, uint32_t unit) { return value / unit * unit; }

}  // namespace pyacl::simd

namespace pyacl::host {

inline bool has_elements(const char* api, const ge::Shape& shape) {
  return expect(shape.GetShapeSize() > 0, api, "the shape has %ld elements, but needs at least 1",
                shape.GetShapeSize());
}

inline bool has_rank(const char* api, const ge::Shape& shape, size_t least, const char* dims) {
  return has_elements(api, shape) &&
         expect(shape.GetDimNum() >= least, api, "the shape has %zu dimensions, but must be %s",
                shape.GetDimNum(), dims);
}

inline bool is_float_size(const char* api, uint32_t size) {
  return expect(size == 2 || size == 4, api, "the type's size is %u, but must be 2 or 4", size);
}

// Returns true.
inline bool give(simd::TmpSize size, uint32_t& max, uint32_t& min) {
  max = size.max;
  min = size.min;
  return true;
}

}  // namespace pyacl::host
