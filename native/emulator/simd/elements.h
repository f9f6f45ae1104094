// From a Type to its C++ type, size and name.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simd/types.h"

namespace pyacl::simd {

inline size_t size_of(Type type) {
#define PYACL_TYPE(name, bit, T, text) sizeof(T),
  static constexpr uint8_t kSizes[] = {PYACL_ELEMENT_TYPES(PYACL_TYPE)};
#undef PYACL_TYPE
  return type == kOther ? 0 : kSizes[__builtin_ctz(type)];
}

inline const char* name_of(Type type) {
#define PYACL_TYPE(name, bit, T, text) text,
  static constexpr const char* kNames[] = {PYACL_ELEMENT_TYPES(PYACL_TYPE)};
#undef PYACL_TYPE
  return type == kOther ? "an unknown type" : kNames[__builtin_ctz(type)];
}

// Calls `function` with a value of that type, which the headers have made sure is among `kTypes`.
template <int kTypes = kNumbers, class Function>
void with_type(Type type, Function function) {
#define PYACL_TYPE(name, bit, T, text)         \
  if constexpr ((kTypes & k##name) != 0) {     \
    if (type == k##name) return function(T{}); \
  }
  PYACL_ELEMENT_TYPES(PYACL_TYPE)
#undef PYACL_TYPE
  fault("the element type %s is unknown here", name_of(type));
}

}  // namespace pyacl::simd
