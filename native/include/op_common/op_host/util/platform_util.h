// The chip's figures, from the context of a tiling function or of TilingParse.
#pragma once

#include "exe_graph/runtime/tiling_context.h"
#include "exe_graph/runtime/tiling_parse_context.h"
#include "op_common/log/log.h"
#include "tiling/platform/platform_ascendc.h"

namespace pyacl::op_common {

// Gives 0 where there is no chip to ask.
template <class Context, class Question>
uint32_t ask_platform(const Context* context, Question question) {
  static_assert(std::is_same_v<Context, gert::TilingContext> ||
                    std::is_same_v<Context, gert::TilingParseContext>,
                "only a TilingContext or a TilingParseContext knows the chip");
  if (!context || !context->GetPlatformInfo()) {
    OP_LOGE("platform_util", "the context is null, or has no platform information");
    return 0;
  }
  platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
  return uint32_t(question(chip));
}

}  // namespace pyacl::op_common

namespace Ops::Base {

template <typename T>
uint32_t GetAivCoreNum(const T* context) {
  return pyacl::op_common::ask_platform(context, [](auto& chip) { return chip.GetCoreNumAiv(); });
}

template <typename T>
uint32_t GetAicCoreNum(const T* context) {
  return pyacl::op_common::ask_platform(context, [](auto& chip) { return chip.GetCoreNumAic(); });
}

template <typename T>
uint32_t GetUbSize(const T* context) {
  return pyacl::op_common::ask_platform(context, [](auto& chip) {
    uint64_t bytes = 0;
    chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
    return bytes;
  });
}

template <typename T>
uint32_t GetWorkspaceSize(const T* context) {
  return pyacl::op_common::ask_platform(context,
                                        [](auto& chip) { return chip.GetLibApiWorkSpaceSize(); });
}

// CANN gives these the same value on every chip.
#define PYACL_FIXED_FIGURE(Name, value) \
  template <typename T>                 \
  uint32_t Name(const T*) {             \
    return value;                       \
  }
PYACL_FIXED_FIGURE(GetUbBlockSize, 32)
PYACL_FIXED_FIGURE(GetVRegSize, 256)
PYACL_FIXED_FIGURE(GetCacheLineSize, 256)
PYACL_FIXED_FIGURE(GetSectorCacheLineSize, 128)
PYACL_FIXED_FIGURE(GetNddmaDcacheSize, 8 * 1024)
PYACL_FIXED_FIGURE(GetSimtMaxThreadNum, 2048)
PYACL_FIXED_FIGURE(GetSimtMaxDCacheSize, 128 * 1024)
#undef PYACL_FIXED_FIGURE

}  // namespace Ops::Base
