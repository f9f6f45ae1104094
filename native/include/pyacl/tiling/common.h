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

#define PYACL_FIELD(T, name)                        \
  void set_##name(T value) { view().name = value; } \
  T get_##name() const { return view().name; }      \
  size_t name##_offset_ = pyacl_add<T>(#T, #name, #name "PH");
#define PYACL_UINT32(name) PYACL_FIELD(uint32_t, name)
#define PYACL_TILING(Name)                                         \
  BEGIN_TILING_DATA_DEF(Name)                                      \
  AscendC::tiling::Name& view() const {                            \
    return *reinterpret_cast<AscendC::tiling::Name*>(data_ptr_);   \
  }                                                                \
  operator AscendC::tiling::Name&() { return view(); }             \
  operator const AscendC::tiling::Name&() const { return view(); } \
  PYACL_FIELDS_##Name(PYACL_UINT32, PYACL_FIELD) END_TILING_DATA_DEF
PYACL_TILINGS(PYACL_TILING)
#undef PYACL_TILING
#undef PYACL_UINT32
#undef PYACL_FIELD

}  // namespace optiling
