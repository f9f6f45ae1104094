// What the host functions of the high-level API share.
#pragma once

#include "graph/tensor.h"
#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"

// The library exports only pyacl::, so the functions are declared there and found from AscendC.
namespace pyacl::host {}

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
using namespace pyacl::host;
}  // namespace AscendC

// The host's form of each tiling struct. A function that fills the kernel's form fills this too.
namespace optiling {

#define PYACL_FIELD(T, name)                 \
  void set_##name(T value) { name = value; } \
  T get_##name() const { return name; }
#define PYACL_UINT32(name) PYACL_FIELD(uint32_t, name)
#define PYACL_TILING(Name)                                                      \
  struct Name : AscendC::tiling::Name {                                         \
    PYACL_FIELDS_##Name(PYACL_UINT32, PYACL_FIELD) size_t GetDataSize() const { \
      return sizeof *this;                                                      \
    }                                                                           \
    void SaveToBuffer(void* buffer, size_t capacity) const {                    \
      ::pyacl::host::save_tiling(buffer, capacity, this, sizeof *this);         \
    }                                                                           \
  };
PYACL_TILINGS(PYACL_TILING)
#undef PYACL_TILING
#undef PYACL_UINT32
#undef PYACL_FIELD

}  // namespace optiling
