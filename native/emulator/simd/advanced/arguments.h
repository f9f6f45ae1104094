// Reading and writing the tensors and scalars that a high-level function is given.
#pragma once

#include <initializer_list>

#include "pyacl/simd/instructions.h"
#include "simd/advanced/tmp_buffer.h"
#include "simd/elements.h"
#include "simd/state.h"

namespace pyacl::simd {

inline const char* api_of(Op op) { return instruction(op).functions[0].name; }

inline bool is_tensor(const Argument& x) { return x.type != kOther && !x.is_scalar; }

inline size_t bytes_in(Type type, size_t count) {
  return type & k4Bit ? (count + 1) / 2 : count * size_of(type);
}

// Where element `index` is. A scalar stands for every element.
inline void* element_of(const Argument& x, size_t index) {
  if (x.is_scalar) return const_cast<uint64_t*>(&x.value);
  return static_cast<uint8_t*>(x.start) + bytes_in(x.type, index);
}

// Empty unless it is a tensor.
inline Range range_of(const Argument& x, size_t first, size_t count) {
  return is_tensor(x) ? Range{element_of(x, first), bytes_in(x.type, count)} : Range{};
}

// Announces the first `count` elements, if it is a tensor.
Range use_tensor(Access kind, const char* api, const Argument& x, size_t count, const char* role);

// For half, bfloat16_t and float.
inline float get_float(const Argument& x, size_t index) {
  if (x.type == kFloat) return static_cast<const float*>(x.start)[index];
  if (x.type == kHalf) return float(static_cast<const half*>(x.start)[index]);
  return float(static_cast<const bfloat16_t*>(x.start)[index]);
}

inline void set_float(const Argument& x, size_t index, float value) {
  if (x.type == kFloat) {
    static_cast<float*>(x.start)[index] = value;
  } else if (x.type == kHalf) {
    static_cast<half*>(x.start)[index] = half(value);
  } else {
    static_cast<bfloat16_t*>(x.start)[index] = bfloat16_t(value);
  }
}

// Converts `count` elements from `first` on, or repeats a scalar. `to` is float or double.
void widen(Type to, void* values, const Argument& x, size_t first, size_t count);

// Tells the observers that all of `dst` comes from all of the sources, one of which it may be.
void derive(Range dst, std::initializer_list<Range> sources);
// Adds a source to a `dst` that has been derived as a whole.
void depend(Range dst, Range source);
// Adds a source to each of `count` elements of `dst`: the one at the same place in `source`.
void depend_each(const Argument& dst, size_t first, const Argument& source, size_t source_first,
                 size_t count);

// Leaves garbage in a source under isReuseSource, unless a result has taken its place.
void spoil_source(const char* api, Range source, std::initializer_list<Range> results);

// Faults unless `count` elements are a whole number of 32-byte blocks.
void require_whole_blocks(const char* api, const char* name, uint32_t count, Type type);

}  // namespace pyacl::simd
