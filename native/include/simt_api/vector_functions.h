// The functions that make short vectors.
#pragma once

#if __NPU_ARCH__ == 3510
#include "pyacl/simt/short_vectors.h"

#define PYACL_MAKERS(name, T)                                        \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
PYACL_SHORT_VECTORS(PYACL_MAKERS)
#undef PYACL_MAKERS
#endif
