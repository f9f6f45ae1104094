// From a Type to its C++ type, and arithmetic on plain memory.
#pragma once

#include "pyacl/simd/runtime.h"

namespace pyacl::simd {

// Calls `function` with a value of that type, which the headers have made sure is not kOther.
template <class Function>
auto with_type(Type type, Function function) {
  switch (type) {
    case kInt8:
      return function(int8_t{});
    case kInt16:
      return function(int16_t{});
    case kInt32:
      return function(int32_t{});
    case kInt64:
      return function(int64_t{});
    case kUint8:
      return function(uint8_t{});
    case kUint16:
      return function(uint16_t{});
    case kUint32:
      return function(uint32_t{});
    case kUint64:
      return function(uint64_t{});
    case kHalf:
      return function(half{});
    case kBFloat16:
      return function(bfloat16_t{});
    default:
      return function(float{});
  }
}

inline size_t size_of(Type type) {
  return with_type(type, [](auto element) { return sizeof element; });
}

inline const char* name_of(Type type) {
  static constexpr const char* kNames[] = {"int8",    "int16",    "int32",  "int64",
                                           "uint8",   "uint16",   "uint32", "uint64",
                                           "float16", "bfloat16", "float32"};
  return kNames[__builtin_ctz(type)];
}

// Does the arithmetic alone: no checks, and no announcements.
void apply(const Operation& operation, size_t count);

}  // namespace pyacl::simd
