// Printing tensors and time stamps.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simd/types.h"

namespace pyacl::simd {

enum class Dumped : uint8_t { kGm, kUb, kGmOrUb, kRegister };

struct Dump {
  const char* api;
  Dumped place;
  Type type;
  const void* data;
  uint32_t label;
  uint32_t count;
  const uint32_t* shape;
  int dims;
};

void print_dump(const Dump& dump);
void print_time_stamp(uint32_t label);

template <class T>
void dump([[maybe_unused]] const char* api, [[maybe_unused]] Dumped place,
          [[maybe_unused]] const T* data, [[maybe_unused]] uint32_t label,
          [[maybe_unused]] uint32_t count, [[maybe_unused]] const uint32_t* shape = nullptr,
          [[maybe_unused]] int dims = 0) {
  static_assert(type_of<T>() & (kNumbers | kBool | kFloat8s),
                "a dump takes bool, integers, 8-bit floats, half, bfloat16_t or float");
#if !defined(ASCENDC_DUMP) || ASCENDC_DUMP
  print_dump({api, place, type_of<T>(), data, label, count, shape, dims});
#endif
}

}  // namespace pyacl::simd
