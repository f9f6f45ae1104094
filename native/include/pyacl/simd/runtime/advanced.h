// How the functions of the high-level API describe their operands to the library.
#pragma once

#include "pyacl/simd/operands.h"

namespace pyacl::simd {

// A sharedTmpBuffer. If none is given, the function takes the UB that the TPipe has left.
struct TmpBuffer {
  bool is_given = false;
  void* start = nullptr;
  uint32_t bytes = 0;
};

}  // namespace pyacl::simd
