// DEVICE_IMPL_OP_OPTILING. Only a graph runs a tiling on the AI CPU, so it has no effect here.
#pragma once

#include <functional>

#include "exe_graph/runtime/tiling_context.h"

namespace optiling {

using SinkTilingFunc = std::function<ge::graphStatus(gert::TilingContext*)>;

struct DeviceOpImplRegister {
  DeviceOpImplRegister(const char*) {}
  DeviceOpImplRegister& Tiling(const SinkTilingFunc&) { return *this; }
};

}  // namespace optiling

#define DEVICE_IMPL_OP_OPTILING(type)                                           \
  static ::optiling::DeviceOpImplRegister VAR_UNUSED pyacl_device_impl_##type = \
      ::optiling::DeviceOpImplRegister(#type)
