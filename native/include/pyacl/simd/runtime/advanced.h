// How the functions of the high-level API describe their operands to the library.
#pragma once

#include "pyacl/simd/operands.h"

namespace AscendC {
template <class T>
class LocalTensor;
}

namespace pyacl::simd {

// A sharedTmpBuffer. If none is given, the function takes the UB that the TPipe has left.
struct TmpBuffer {
  bool is_given = false;
  void* start = nullptr;
  uint32_t bytes = 0;
};

// A tensor, a scalar, or neither for a parameter that the overload lacks.
struct Argument {
  Argument() = default;
  template <class T>
  Argument(const AscendC::LocalTensor<T>& tensor)
      : type(type_of<T>()), start(tensor.pyacl_data()) {}
  template <class T>
  Argument(const T& scalar) : type(type_of<T>()), is_scalar(true) {
    static_assert(sizeof scalar <= sizeof value, "this argument must be a LocalTensor or a number");
    __builtin_memcpy(&value, &scalar, sizeof scalar);
  }

  Type type = kOther;
  bool is_scalar = false;
  void* start = nullptr;
  uint64_t value = 0;
};

}  // namespace pyacl::simd
