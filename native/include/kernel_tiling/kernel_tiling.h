// The tiling structs that host code fills and a kernel passes to the high-level API.
#pragma once

#include <stdint.h>

#include "pyacl/tiling/fields.h"

#define PYACL_FIELD(T, name) T name = 0;
#define PYACL_UINT32(name) PYACL_FIELD(uint32_t, name)
#define PYACL_TILING(Name)                         \
  namespace AscendC::tiling {                      \
  struct Name {                                    \
    PYACL_FIELDS_##Name(PYACL_UINT32, PYACL_FIELD) \
  };                                               \
  }                                                \
  using AscendC::tiling::Name;
PYACL_TILINGS(PYACL_TILING)
#undef PYACL_TILING
#undef PYACL_UINT32
#undef PYACL_FIELD
